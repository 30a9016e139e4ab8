import { started } from '../log/aggregate.js';
import type { Identified } from '../log/aggregate.js';
import { message } from '../log/message.js';
import type { ContentRef, Stamp } from '../log/recorded.js';
import type { Page } from '../validation/page.dto.js';
import type { ChainEvent, PlannedStep, RunBrief, RunStatus, Turn, Verdict } from './chain-events.js';
import type { ChainRunQuery } from './chain.dto.js';

/** The latest opening of a step. Going back to an earlier step, or a resubmission, clears it. */
export interface StepProgress {
  turn: Turn;
  /** Absent until its reviews exist. */
  openedAt?: number;
  answers: Verdict[];
  result?: Verdict;
}

export interface ChainRun extends Identified {
  brief: RunBrief;
  steps: PlannedStep[];
  status: RunStatus;
  /** By step number. */
  progress: Record<number, StepProgress>;
  turns: number;
  submitted: ContentRef;
  /** The payload with every approved edit so far. */
  value: ContentRef;
  iterations: number;
  transcript: Verdict[];
  endedAt?: number;
  abortReason?: string;
}

/** Only chain-orchestrator appends a run's events. The fold lives here so that the gateway can read them too. */
export function evolveRun(
  state: ChainRun | undefined,
  event: ChainEvent,
  { projectId, at }: Pick<Stamp, 'projectId' | 'at'>,
): ChainRun {
  if (event.type === 'chain.started') {
    const { run: brief, steps, first } = event;
    const progress = { [first.step.number]: { turn: first, openedAt: brief.createdAt, answers: [] } };
    const { value } = first;
    return {
      id: brief.id,
      projectId,
      brief,
      steps,
      status: 'active',
      progress,
      turns: 1,
      submitted: value,
      value,
      iterations: 0,
      transcript: [],
    };
  }
  const run = started(state);
  const withStep = (number: number, change: Partial<StepProgress>): ChainRun => ({
    ...run,
    progress: { ...run.progress, [number]: { ...(run.progress[number] as StepProgress), ...change } },
  });
  const keeping = (keep: (step: StepProgress) => boolean): ChainRun['progress'] =>
    Object.fromEntries(Object.entries(run.progress).filter(([, step]) => keep(step)));
  switch (event.type) {
    case 'chain.step_requested':
      return {
        ...withStep(event.turn.step.number, { turn: event.turn, answers: [] }),
        turns: event.turn.turn,
      };
    case 'chain.step_opened':
      return withStep(event.turn.step.number, { openedAt: at });
    case 'chain.seat_answered': {
      const { verdict } = event;
      const answers = [...(run.progress[verdict.number]?.answers ?? []), verdict];
      return { ...withStep(verdict.number, { answers }), transcript: [...run.transcript, verdict] };
    }
    case 'chain.step_decided':
      return {
        ...withStep(event.verdict.number, { result: event.verdict }),
        value: event.decision?.value ?? run.value,
      };
    case 'chain.step_rejected': {
      const backTo = event.policy === 'branch' ? (event.next ?? 1) : Infinity;
      return { ...run, progress: keeping(({ turn }) => turn.step.number < backTo) };
    }
    case 'chain.restarted': {
      const progress = keeping(({ turn }) => event.keepsTurn && turn.turn === run.turns);
      return { ...run, progress, submitted: event.value, value: event.value, iterations: run.iterations + 1 };
    }
    case 'chain.completed':
      return { ...run, status: 'completed', endedAt: at };
    case 'chain.rejected':
      return { ...run, status: 'rejected', endedAt: at };
    case 'chain.aborted':
      return { ...run, status: 'aborted', endedAt: at, abortReason: event.reason };
    case 'chain.changes_requested':
    case 'chain.step_halted':
      return run;
  }
}

/** The step that is waiting for answers. */
export function openStep({ progress }: ChainRun): StepProgress | undefined {
  return Object.values(progress).find(({ result }) => !result);
}

export const chainMessages = {
  list: message<ChainRunQuery, Page<string>>('chains.list'),
};
