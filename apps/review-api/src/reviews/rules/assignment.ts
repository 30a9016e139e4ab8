import { refuse } from '@countersign/contracts';
import type { Refused, ReviewEvent } from '@countersign/contracts';
import { brief } from './review.js';
import type { Review } from './review.js';
import { unlessEntitled, unlessUndecided } from './standing.js';
import type { Acting } from './standing.js';

type Result = ReviewEvent[] | Refused;

export function claim(review: Review, acting: Acting): Result {
  return (
    unlessUndecided(review, acting.now) ??
    unlessEntitled(review, acting) ??
    (review.claimedBy ? [] : [{ type: 'review.claimed' }])
  );
}

export function release({ claimedBy }: Review, { actor, role }: Acting): Result {
  if (!claimedBy) return [];
  if (claimedBy.id === actor.id || role === 'admin') return [{ type: 'review.released' }];
  return refuse(
    'forbidden',
    'not_claimant',
    'Only whoever claimed this review, or an administrator, can release it.',
  );
}

/** Whoever could decide may hand a review on. A chain's route is changed only by an administrator. */
export function reassign(review: Review, acting: Acting, assignee: string | undefined): Result {
  const refusal =
    unlessUndecided(review, acting.now) ??
    (acting.role === 'admin' ? undefined : unlessEntitled(review, acting));
  if (refusal) return refusal;
  if (review.header.seat && (acting.role !== 'admin' || review.header.seat.signer)) {
    return refuse(
      'forbidden',
      'chain_step_not_authorized',
      'Only an administrator can reassign a chain step, and never an outside signer’s.',
    );
  }
  if (assignee === review.assignee) return [];
  return [
    {
      type: 'review.assigned',
      assignee: assignee ?? null,
      previous: review.assignee ?? null,
      review: brief(review),
    },
  ];
}
