import { refuse } from '@countersign/contracts';
import type {
  Refused,
  RoundResult,
  Stamp,
  SealedRunInput,
  WorkflowException,
  WorkflowRunEvent,
  YesOrNo,
} from '@countersign/contracts';
import type { AskStep } from '../language/index.js';
import { Progress } from './progress.js';
import type { Context } from './progress.js';
import { currentStep, dueAt, evolve, openRound } from './run.js';
import type { Run } from './run.js';

/** What a run hears from the clock and from other services. Any of it may be stale. */
export type News =
  | { of: 'time' }
  | { of: 'call_failed'; round: number; exception: WorkflowException }
  | { of: 'evaluated'; workUnitId: string; answers: number; result: RoundResult }
  | { of: 'decided'; reviewId: string; answer: YesOrNo; byTimeout: boolean }
  | { of: 'unanswered'; reviewId: string; outcome: 'timeout' | 'failure'; exception: WorkflowException };

export function start(who: Omit<Stamp, 'at'>, input: SealedRunInput, context: Context): WorkflowRunEvent[] {
  const { id, name, version, start: step } = context.plan;
  const event: WorkflowRunEvent = { type: 'workflow_run.started', workflow: { id, name, version }, input };
  const run = evolve(undefined, event, { ...who, at: context.now });
  return [event, ...new Progress(run, context).enter({ step }).events];
}

export function cancel(run: Run, context: Context): WorkflowRunEvent[] | Refused {
  if (run.status === 'cancelled') return [];
  if (run.status === 'running') return new Progress(run, context).endStep('cancelled').events;
  return refuse(
    'conflict',
    'run_ended',
    `This run has already ended as ${run.status}, so there is nothing to cancel.`,
  );
}

export function isOverdue(run: Run, now: number): boolean {
  return (dueAt(run) ?? Infinity) <= now;
}

export function hear(run: Run, news: News, context: Context): WorkflowRunEvent[] {
  const step = currentStep(run);
  if (!step) return [];
  const progress = new Progress(run, context);
  if (isOverdue(run, context.now)) return progress.timeOut().events;
  switch (news.of) {
    case 'time':
      return [];
    case 'call_failed':
      // An answer that has been taken stands, whatever the service then replies to the call.
      return openRound(run)?.number === news.round ? progress.endStep('failure', news.exception).events : [];
    case 'evaluated': {
      // The first round is the producer's.
      const round = step.work?.id === news.workUnitId ? step.rounds[news.answers] : undefined;
      return round?.answer && !round.result ? evaluated(progress, news.result).events : [];
    }
    case 'decided':
      return step.reviewId === news.reviewId ? decided(progress, news).events : [];
    case 'unanswered':
      return step.reviewId === news.reviewId ? progress.endStep(news.outcome, news.exception).events : [];
  }
}

function evaluated(progress: Progress, result: RoundResult): Progress {
  progress.record({ type: 'workflow_run.evaluated', result });
  if (result.decision === 'resolve') return progress.endStep(result.verdict);
  return result.decision === 'halt' ? progress.endStep('halt') : progress.invite();
}

function decided(progress: Progress, { reviewId, answer, byTimeout }: News & { of: 'decided' }): Progress {
  // A template's timeout can decide a review, but nobody has then looked at the work.
  const work = byTimeout ? undefined : progress.judgedBy(progress.planned as AskStep);
  if (work)
    progress.record({ type: 'workflow_run.work_judged', workUnitId: work.id, truth: answer, reviewId });
  return progress.endStep(answer);
}
