import { isoTime, refuse } from '@countersign/contracts';
import type { ClosedReason, ContentRef, PolicyInForce, Refused, ReviewEvent } from '@countersign/contracts';
import { unlessCurrent } from './answer.js';
import { authorization, brief, settledAt } from './review.js';
import type { Review } from './review.js';
import { unlessOwner, unlessUndecided } from './standing.js';
import type { Acting } from './standing.js';

type Result = ReviewEvent[] | Refused;

export function closed(
  review: Review,
  reason: ClosedReason,
  policy: PolicyInForce,
  supersededBy?: string,
): ReviewEvent {
  return { type: 'review.closed', reason, supersededBy, policy, review: brief(review) };
}

/**
 * Cancelling any step withdraws its whole run. An answer still inside its undo window is not final, so it
 * does not stand in the way. Cancelling twice is not an error.
 */
export function admitCancel(review: Review, acting: Acting): Refused | undefined {
  const { stage, header, run } = review;
  const notOwner = unlessOwner(review, acting, 'cancel');
  if (notOwner) return notOwner;
  // An agent that could withdraw the checks on its own work could choose the sample.
  if (header.origin?.kind === 'spot_check' && acting.role !== 'admin')
    return refuse('forbidden', 'not_review_owner', 'Only an administrator can cancel a spot check.');
  if (header.seat) {
    if (!run || run.status === 'aborted') return undefined;
    return refuse(
      'conflict',
      'chain_already_ended',
      `This run is already ${run.status}. Read it for the result.`,
    );
  }
  if (review.terms.monitoring) {
    return refuse(
      'conflict',
      'monitoring_requires_veto_or_confirm',
      'The agent has already acted, so the chance to veto cannot be withdrawn.',
    );
  }
  if (stage.is === 'closed' && stage.reason === 'cancelled') return undefined;
  return stage.is === 'answered' && acting.now < stage.finalAt
    ? undefined
    : unlessUndecided(review, acting.now);
}

export function admitResubmission(review: Review, acting: Acting, version: number): Refused | undefined {
  // Whoever supplies the content must be the one who is barred from approving it.
  if (acting.actor.id !== review.header.createdBy.id) {
    return refuse('forbidden', 'not_review_owner', 'Only the key that created this review can resubmit it.');
  }
  if (review.stage.is !== 'awaiting_changes') {
    return refuse(
      'conflict',
      'not_awaiting_changes',
      'No reviewer is waiting for changes. To replace a request, send a new one with the same subject_key.',
    );
  }
  return unlessUndecided(review, acting.now) ?? unlessCurrent(review, version);
}

export function resubmitted(review: Review, payload: ContentRef): ReviewEvent {
  return { type: 'review.resubmitted', review: { ...brief(review), version: review.version + 1, payload } };
}

export function withdrawChangeRequest(review: Review, acting: Acting): Result {
  if (review.stage.is !== 'awaiting_changes') {
    return refuse(
      'conflict',
      'action.status_not_allowed',
      'There is no change request to withdraw. To withdraw the review itself, use /cancel.',
    );
  }
  const asker = review.lastAction?.by.id === acting.actor.id;
  if (acting.actor.id === review.header.createdBy.id && !asker) {
    return refuse(
      'forbidden',
      'self_review',
      'The key that created a review cannot overrule a request for changes. Resubmit it instead.',
    );
  }
  return unlessUndecided(review, acting.now) ?? [{ type: 'review.change_request_withdrawn' }];
}

export function useBy(review: Review): number | undefined {
  const { redeemWithinSeconds, useBy: fixed = Infinity } = review.terms;
  const settled = authorization(review) && settledAt(review);
  const time = Math.min(
    fixed,
    settled && redeemWithinSeconds ? settled + redeemWithinSeconds * 1000 : Infinity,
  );
  return time === Infinity ? undefined : time;
}

/** `token` lets the winner, and only the winner, repeat its call. */
export function redeem(review: Review, acting: Acting, token: string | undefined): Result {
  const notOwner = unlessOwner(review, acting, 'redeem');
  if (notOwner) return notOwner;
  if (!authorization(review)) {
    return refuse(
      'conflict',
      'not_authorized',
      'This request has no final approval, so there is nothing to redeem. Do not act on it.',
    );
  }
  if (review.redeemed) {
    if (token !== undefined && token === review.redeemed.token) return [];
    return refuse(
      'conflict',
      'already_redeemed',
      `This approval was redeemed at ${isoTime(review.redeemed.at)}. Do not act on it again.`,
    );
  }
  if (review.erased) return refuse('gone', 'review_erased', 'The approved value has been erased. Ask again.');
  if (acting.now >= (useBy(review) ?? Infinity)) {
    return refuse(
      'gone',
      'approval_expired',
      `This approval had to be used by ${isoTime(useBy(review))}. Ask again.`,
    );
  }
  return [{ type: 'review.redeemed', token }];
}
