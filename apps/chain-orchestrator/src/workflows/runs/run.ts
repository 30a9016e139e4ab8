import { started } from '@countersign/contracts';
import type {
  Actor,
  Identified,
  RoundResult,
  SealedRunInput,
  Stamp,
  WorkflowException,
  WorkflowRunEvent,
  WorkflowRunStatus,
  WorkflowStepOutcome,
  YesOrNo,
} from '@countersign/contracts';

/** One call to a service, and the one answer that it takes. */
export interface Round {
  number: number;
  role: 'producer' | 'reviewer';
  openedAt: number;
  answeredAt?: number;
  agent?: string;
  answer?: YesOrNo;
  refusals: number;
  lastRefusal?: WorkflowException;
  result?: RoundResult;
}

export interface RunWork {
  id: string;
  name: string;
  producer?: string;
  /** Null when the step is ungated. */
  minimumConfidence: number | null;
}

export interface RunStep {
  id: string;
  name: string | null;
  kind: 'call' | 'ask';
  startedAt: number;
  deadlineAt?: number;
  endedAt?: number;
  outcome?: WorkflowStepOutcome;
  exception?: WorkflowException;
  work?: RunWork;
  reviewId?: string;
  rounds: Round[];
}

export interface Run extends Identified {
  workflow: { id: string; name: string; version: number };
  input: SealedRunInput;
  createdBy: Actor;
  createdAt: number;
  status: WorkflowRunStatus;
  endedAt?: number;
  /** In the order taken. Only the last can be under way, and only its last round. */
  steps: RunStep[];
}

export function evolve(state: Run | undefined, event: WorkflowRunEvent, stamp: Stamp): Run {
  const { streamId: id, projectId, actor, at } = stamp;
  if (event.type === 'workflow_run.started') {
    const { workflow, input } = event;
    return { id, projectId, workflow, input, createdBy: actor, createdAt: at, status: 'running', steps: [] };
  }
  const run = started(state);
  switch (event.type) {
    case 'workflow_run.step_started': {
      const { stepId, name, kind, deadlineAt } = event;
      return {
        ...run,
        steps: [...run.steps, { id: stepId, name, kind, startedAt: at, deadlineAt, rounds: [] }],
      };
    }
    case 'workflow_run.called': {
      const role = event.call.invitation ? 'reviewer' : 'producer';
      const round: Round = { number: event.call.round, role, openedAt: at, refusals: 0 };
      return withStep(run, { rounds: [...lastOf(run.steps).rounds, round] });
    }
    case 'workflow_run.callback_refused': {
      const { refusals } = lastOf(lastOf(run.steps).rounds);
      return withRound(run, { refusals: refusals + 1, lastRefusal: event.exception });
    }
    case 'workflow_run.work_produced': {
      const { name, producer, gate } = event.work;
      const work = {
        id: event.workUnitId,
        name,
        producer,
        minimumConfidence: gate?.minimumConfidence ?? null,
      };
      return withRound(withStep(run, { work }), { answeredAt: at, agent: producer });
    }
    case 'workflow_run.answered':
      return withRound(run, { answeredAt: at, agent: event.agent, answer: event.answer });
    case 'workflow_run.evaluated':
      return withRound(run, { result: event.result });
    case 'workflow_run.person_asked':
      return withStep(run, { reviewId: event.question.reviewId });
    case 'workflow_run.work_judged':
      return run;
    case 'workflow_run.step_ended':
      return withStep(run, { endedAt: at, outcome: event.outcome, exception: event.exception });
    case 'workflow_run.ended':
      return { ...run, status: event.status, endedAt: at };
  }
}

export function currentStep(run: Run): RunStep | undefined {
  return run.status === 'running' ? run.steps.at(-1) : undefined;
}

/** The round that is waiting for its answer. */
export function openRound(run: Run): Round | undefined {
  const round = currentStep(run)?.rounds.at(-1);
  return round?.answeredAt === undefined ? round : undefined;
}

/**
 * When the open round's time runs out. An answer that came in time is weighed however long that takes, and
 * an ask's deadline is its review's, so in both cases there is none.
 */
export function dueAt(run: Run): number | undefined {
  return openRound(run) && currentStep(run)?.deadlineAt;
}

export function lastOf<T>(items: T[]): T {
  return started(items.at(-1));
}

function withStep(run: Run, change: Partial<RunStep>): Run {
  return { ...run, steps: run.steps.with(-1, { ...lastOf(run.steps), ...change }) };
}

function withRound(run: Run, change: Partial<Round>): Run {
  const { rounds } = lastOf(run.steps);
  return withStep(run, { rounds: rounds.with(-1, { ...lastOf(rounds), ...change }) });
}
