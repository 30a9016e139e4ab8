import { actorLabel, deciderName, evolveRun, openStep, systemActor } from '@countersign/contracts';
import type {
  Actor,
  ChainEvent,
  ChainRun,
  ContentRef,
  Decision,
  PlannedStep,
  StepProgress,
  Verdict,
} from '@countersign/contracts';

/** Going back can loop for ever, and the transcript must stay small enough to send. */
const MAX_TRANSCRIPT = 1000;
const ORCHESTRATOR = systemActor('chain-orchestrator');

/** What a run can hear from its reviews. */
export type News =
  | { of: 'opened'; reviewId: string }
  | { of: 'decided'; reviewId: string; decision: Decision }
  | { of: 'expired'; reviewId: string; by: Actor; at: number }
  | { of: 'changes_requested'; reviewId: string }
  | { of: 'resubmitted'; reviewId: string; value: ContentRef }
  | { of: 'withdrawn'; by: Actor; reason: string }
  | { of: 'unopenable'; turn: number; code: string; reason: string };

export interface Circumstances {
  /** The steps whose conditions hold for the value as this news leaves it. */
  applying: number[];
  newId(): string;
}

/** News of a review that no longer counts, or of a run that has ended, changes nothing. So does the same news twice. */
export function hear(run: ChainRun, news: News, circumstances: Circumstances): ChainEvent[] {
  const step = openStep(run);
  if (run.status !== 'active' || !step) return [];
  const isOpen = (reviewId: string): boolean =>
    step.turn.reviewIds.includes(reviewId) && !step.answers.some((answer) => answer.reviewId === reviewId);
  switch (news.of) {
    case 'withdrawn':
      return [aborted(run, news.by, news.reason)];
    case 'unopenable':
      return news.turn === step.turn.turn ? halted(run, news.code, news.reason) : [];
    case 'resubmitted':
      return news.value === run.submitted ? [] : restart(run, step, news, circumstances);
    case 'opened':
      if (!isOpen(news.reviewId) || step.openedAt !== undefined) return [];
      return [
        {
          type: 'chain.step_opened',
          turn: step.turn,
          previousReviewId: run.transcript.at(-1)?.reviewId,
          run: run.brief,
        },
      ];
    case 'changes_requested':
      return isOpen(news.reviewId) ? [{ type: 'chain.changes_requested', reviewId: news.reviewId }] : [];
    case 'decided':
    case 'expired':
      return isOpen(news.reviewId) ? answer(run, step, news, circumstances) : [];
  }
}

function answer(
  run: ChainRun,
  step: StepProgress,
  news: News & { of: 'decided' | 'expired' },
  circumstances: Circumstances,
): ChainEvent[] {
  const planned = step.turn.step;
  const verdict = verdictOf(step, news);
  const answered: ChainEvent = { type: 'chain.seat_answered', verdict };
  const answers = [...step.answers, verdict];
  const approvals = answers.filter(({ outcome }) => outcome === 'approved').length;
  const unanswered = planned.seats.length - answers.length;
  // A quorum closes as soon as its result is certain, so the last answer is always on the winning side.
  if (approvals < planned.required && approvals + unanswered >= planned.required) return [answered];

  const decision = news.of === 'decided' ? news.decision : undefined;
  const events: ChainEvent[] = [answered, { type: 'chain.step_decided', verdict, decision, run: run.brief }];
  const after = fold(run, events);
  if (decision?.outcome !== 'approved')
    return [...events, ...afterRejection(after, planned, verdict, decision, circumstances)];
  const next = nextStep(after, circumstances);
  return [
    ...events,
    ...(next
      ? request(after, next, circumstances)
      : [{ type: 'chain.completed', verdict, decision, ...ending(after) } as const]),
  ];
}

function afterRejection(
  run: ChainRun,
  step: PlannedStep,
  verdict: Verdict,
  decision: Decision | undefined,
  circumstances: Circumstances,
): ChainEvent[] {
  // Only a reviewer's rejection follows the step's policy: silence must neither pass a step nor loop.
  const policy =
    decision?.outcome === 'rejected' && decision.by.type !== 'system' ? step.onRejection : 'abort';
  const about = { type: 'chain.step_rejected', verdict, run: run.brief } as const;
  if (typeof policy === 'number') {
    const back: ChainEvent = { ...about, policy: 'branch', next: policy };
    const after = fold(run, [back]);
    // The rejecting step is among those cleared, and it applied a moment ago.
    return [back, ...request(after, nextStep(after, circumstances) ?? step, circumstances)];
  }
  const next = policy === 'continue' ? nextStep(run, circumstances) : undefined;
  if (next)
    return [{ ...about, policy: 'continue', next: next.number }, ...request(run, next, circumstances)];
  return [
    { ...about, policy: 'abort' },
    { type: 'chain.rejected', verdict, decision, ...ending(run) },
  ];
}

/** Nobody has approved the new content, so every earlier answer stops counting. */
function restart(
  run: ChainRun,
  step: StepProgress,
  { reviewId, value }: News & { of: 'resubmitted' },
  circumstances: Circumstances,
): ChainEvent[] {
  const first = run.steps.find(({ number }) => circumstances.applying.includes(number));
  const { reviewIds, earlierDeciders } = step.turn;
  const keepsTurn =
    first?.number === step.turn.step.number && reviewIds.join() === reviewId && earlierDeciders.length === 0;
  const restarted: ChainEvent = { type: 'chain.restarted', value, keepsTurn };
  if (keepsTurn) return [restarted];
  const after = fold(run, [restarted]);
  return [
    restarted,
    ...(first
      ? request(after, first, circumstances)
      : halted(after, 'no_step_applies', 'No step applies to the resubmitted payload.')),
  ];
}

/** An edit can call for a step that was skipped, so the search always starts from the first. */
function nextStep({ steps, progress }: ChainRun, { applying }: Circumstances): PlannedStep | undefined {
  return steps.find(({ number }) => !progress[number] && applying.includes(number));
}

function request(run: ChainRun, step: PlannedStep, circumstances: Circumstances): ChainEvent[] {
  if (run.transcript.length >= MAX_TRANSCRIPT) {
    return halted(run, 'too_many_answers', `A run may have at most ${MAX_TRANSCRIPT} answers.`);
  }
  const earlierDeciders = Object.values(run.progress).flatMap(({ answers }) =>
    answers.flatMap(({ identities }) => identities ?? []),
  );
  const reviewIds = step.seats.map(() => circumstances.newId());
  const turn = {
    turn: run.turns + 1,
    step,
    reviewIds,
    value: run.value,
    iterations: run.iterations,
    earlierDeciders,
  };
  return [{ type: 'chain.step_requested', turn, run: run.brief }];
}

function halted(run: ChainRun, code: string, reason: string): ChainEvent[] {
  const reviewId = run.transcript.at(-1)?.reviewId;
  return [
    { type: 'chain.step_halted', reviewId, code, reason, run: run.brief },
    aborted(run, ORCHESTRATOR, reason),
  ];
}

function aborted(run: ChainRun, by: Actor, reason: string): ChainEvent {
  const step = openStep(run);
  const anchorReviewId = (step?.openedAt && step.turn.reviewIds[0]) || run.brief.firstReviewId;
  const skipped = run.steps.filter(({ number }) => !run.progress[number]?.result).length;
  return { type: 'chain.aborted', by, reason, anchorReviewId, skipped, ...ending(run) };
}

function ending({
  brief,
  transcript,
  submitted,
  iterations,
}: ChainRun): Pick<ChainRun, 'transcript' | 'submitted' | 'iterations'> & { run: ChainRun['brief'] } {
  return { run: brief, transcript, submitted, iterations };
}

function verdictOf(
  { turn, openedAt = 0 }: StepProgress,
  news: News & { of: 'decided' | 'expired' },
): Verdict {
  const { reviewId } = news;
  const { id: stepId, number, seats } = turn.step;
  const seat = {
    reviewId,
    stepId,
    number,
    assignee: seats[turn.reviewIds.indexOf(reviewId)]?.assignee ?? '',
    openedAt,
  };
  if (news.of === 'expired') return { ...seat, outcome: 'expired', by: actorLabel(news.by), at: news.at };
  const { outcome, at, notes, identities } = news.decision;
  return { ...seat, outcome, by: deciderName(news.decision), at, notes, identities };
}

function fold(run: ChainRun, events: ChainEvent[]): ChainRun {
  return events.reduce((state, event) => evolveRun(state, event, { projectId: run.projectId, at: 0 }), run);
}
