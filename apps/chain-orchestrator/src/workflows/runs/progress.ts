// How a run moves from step to step, and from round to round. What sets it moving is in rules.ts and callbacks.ts.
import { started } from '@countersign/contracts';
import type {
  ReviewGate,
  Stamp,
  WorkflowCall,
  WorkflowException,
  WorkflowRunEvent,
  WorkflowStepOutcome,
} from '@countersign/contracts';
import type { Plan } from '../catalog/plans.js';
import type { AskStep, CallStep, Gate, Step, Successor } from '../language/index.js';
import { evolve, lastOf } from './run.js';
import type { Run, RunStep, RunWork } from './run.js';

export interface Context {
  plan: Plan;
  now: number;
  newId(): string;
}

/** Collects one decision's events, each decided on the state that those before it left. */
export class Progress {
  readonly events: WorkflowRunEvent[] = [];

  constructor(
    public run: Run,
    readonly context: Context,
  ) {}

  /** The step under way. */
  get step(): RunStep {
    return lastOf(this.run.steps);
  }

  /** What the workflow says of that step. */
  get planned(): Step {
    return started(this.context.plan.steps[this.step.id]);
  }

  record(event: WorkflowRunEvent): this {
    const { id: streamId, projectId, createdBy: actor } = this.run;
    const stamp: Stamp = { streamId, projectId, actor, at: this.context.now };
    this.run = evolve(this.run, event, stamp);
    this.events.push(event);
    return this;
  }

  enter(successor: Successor): this {
    if ('end' in successor) return this.record({ type: 'workflow_run.ended', status: successor.end });
    const step = started(this.context.plan.steps[successor.step]);
    const { id: stepId, name, kind, deadlineMs } = step;
    const deadlineAt = deadlineMs === null ? undefined : this.context.now + deadlineMs;
    this.record({ type: 'workflow_run.step_started', stepId, name, kind, deadlineAt });
    return step.kind === 'call' ? this.call(step.urlKey) : this.ask(step);
  }

  endStep(outcome: WorkflowStepOutcome, exception?: WorkflowException): this {
    const { work, reviewId } = this.step;
    this.record({ type: 'workflow_run.step_ended', outcome, exception, workUnitId: work?.id, reviewId });
    if (outcome === 'cancelled') return this.record({ type: 'workflow_run.ended', status: 'cancelled' });
    return this.enter(this.planned.next[outcome]);
  }

  timeOut(): this {
    return this.endStep('timeout', { code: 'deadline_passed', message: 'The step’s deadline passed.' });
  }

  invite(): this {
    const { deadlineAt = Infinity, work, rounds } = this.step;
    if (deadlineAt <= this.context.now) return this.timeOut();
    const planned = this.planned as CallStep;
    const gate = started(planned.gate ?? undefined);
    const { id: workUnitId, name, producer } = started(work);
    const reviewers = rounds.flatMap(({ role, agent }) => (role === 'reviewer' && agent ? [agent] : []));
    return this.call(gate.reviewerUrlKey, {
      workUnitId,
      name,
      producer,
      producerCompetencies: planned.producerCompetencies,
      gate: reviewGate(gate),
      answeredBy: [...new Set(reviewers)],
    });
  }

  /** The work for which this ask's answer is the truth. */
  judgedBy({ judges }: AskStep): RunWork | undefined {
    return this.run.steps.find(({ id }) => id === judges)?.work;
  }

  private call(urlKey: string, invitation?: WorkflowCall['invitation']): this {
    const { workflow, input, steps } = this.run;
    const call: WorkflowCall = {
      round: steps.reduce((count, { rounds }) => count + rounds.length, 1),
      workflow: workflow.name,
      stepId: this.step.id,
      target: started(input.targets[urlKey]),
      signingKey: started(input.signingKey),
      payload: this.context.plan.payloads[this.step.id],
      invitation,
    };
    return this.record({ type: 'workflow_run.called', call });
  }

  private ask(step: AskStep): this {
    const { workflow, createdBy, steps } = this.run;
    const work = this.judgedBy(step) ?? steps.findLast((earlier) => earlier.work)?.work;
    return this.record({
      type: 'workflow_run.person_asked',
      question: {
        reviewId: this.context.newId(),
        createdBy,
        workflow: workflow.name,
        stepId: step.id,
        title: step.title,
        priority: step.priority,
        template: step.template ?? undefined,
        assignee: step.assignee ?? undefined,
        payload: this.context.plan.payloads[step.id],
        deadlineAt: this.step.deadlineAt,
        work: work && { id: work.id, name: work.name },
      },
    });
  }
}

export function reviewGate({ reviewerUrlKey, ...gate }: Gate): ReviewGate {
  return gate;
}
