import { systemActor } from '@countersign/contracts';
import type { Actor, Outcome, PolicyInForce, ReviewEvent } from '@countersign/contracts';
import type { AnswerContent } from './answer.js';
import { closed } from './lifecycle.js';
import { brief, hasEnded } from './review.js';
import type { Review } from './review.js';

export const TIMEOUT = systemActor('timeout');

/** Something that time alone will do to a review. */
export type Due = { at: number } & (
  | { what: 'finalize' | 'expire' | 'close_link' }
  | { what: 'decide'; outcome: Outcome }
  | { what: 'escalate'; index: number; assignee: string }
);

const OUTCOME_ON_TIMEOUT = {
  auto_approve: 'approved',
  auto_reject: 'rejected',
  confirm: 'confirmed',
} as const;

export function nextDue(review: Review): Due | undefined {
  const { stage, link } = review;
  if (hasEnded(review)) return undefined;
  // An answer given before the deadline stands, even if its undo window ends after it.
  if (stage.is === 'answered') return { what: 'finalize', at: stage.finalAt };
  const candidates: (Due | undefined)[] = [
    deadline(review),
    nextRung(review),
    link && { what: 'close_link', at: link.expiresAt },
  ];
  return candidates.reduce((first, due) => (due && (!first || due.at < first.at) ? due : first));
}

function deadline({ header: { timeout }, stage }: Review): Due | undefined {
  if (!timeout) return undefined;
  const { action, at } = timeout;
  // Silence never approves what a reviewer has asked to have changed.
  if (action === 'expire' || (action === 'auto_approve' && stage.is === 'awaiting_changes'))
    return { what: 'expire', at };
  return { what: 'decide', outcome: OUTCOME_ON_TIMEOUT[action], at };
}

function nextRung({ terms, ladderIndex, createdAt }: Review): Due | undefined {
  const startsOnLadder = terms.ladder?.[0]?.actor === terms.assignee;
  const index = (ladderIndex ?? (startsOnLadder ? 0 : -1)) + 1;
  const rung = terms.ladder?.[index];
  return (
    rung && {
      what: 'escalate',
      index,
      assignee: rung.actor,
      at: createdAt + rung.trigger_after_seconds * 1000,
    }
  );
}

export interface SystemDecision {
  outcome: Outcome;
  by: Actor;
  at: number;
  policy: PolicyInForce;
}

export function decidedBySystem(
  review: Review,
  decision: SystemDecision,
  content: AnswerContent,
): ReviewEvent {
  return { type: 'review.decided', decision: { ...decision, ...content }, review: brief(review) };
}

/** `content` is the unedited approval, when what is due is one. */
export function dueEvent(
  review: Review,
  due: Due,
  policy: PolicyInForce,
  content: AnswerContent,
): ReviewEvent {
  const { stage, link, assignee } = review;
  if (stage.is === 'answered')
    return { type: 'review.decided', decision: stage.decision, review: brief(review) };
  switch (due.what) {
    case 'decide':
      return decidedBySystem(review, { outcome: due.outcome, by: TIMEOUT, at: due.at, policy }, content);
    case 'escalate':
      return {
        type: 'review.assigned',
        assignee: due.assignee,
        previous: assignee ?? null,
        ladderIndex: due.index,
        review: brief(review),
      };
    case 'close_link':
      return { type: 'review.link_closed', linkId: link?.id ?? '' };
    default:
      return closed(review, 'timeout', policy);
  }
}
