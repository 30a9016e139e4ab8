import type { PlannedStep, RunBrief, Turn } from '../chains/chain-events.js';
import { actorLabel } from '../log/recorded.js';
import type { Actor, ContentRef } from '../log/recorded.js';
import type { PolicyInForce } from '../templates/policy.js';
import type { Action, Outcome, ReviewHeader, ReviewTerms } from './review-terms.js';

export type ActionTaken = Pick<Action, 'id' | 'label' | 'kind' | 'decision_value' | 'webhook_event'>;

export interface Decision {
  outcome: Outcome;
  by: Actor;
  /** A name that an API key gave for the reviewer. Nothing has verified it. */
  claimedReviewer?: string;
  at: number;
  action?: ActionTaken;
  policy: PolicyInForce;
  /** The approved value: the payload with the edits merged in. Only an approval has one. */
  value?: ContentRef;
  edited: boolean;
  /** Holds `feedback`, `prompt_edit`, `rejection_reasons`, `edited_payload` and `approved_digest`. */
  notes?: ContentRef;
  /** In a chain: the ids and emails that this decision uses up, since nobody decides twice. */
  identities?: string[];
}

export type ClosedReason = 'timeout' | 'cancelled' | 'superseded';

/** Carried by each event that leaves the service, so that no other service reads the review's view. */
export interface ReviewBrief extends ReviewHeader {
  createdAt: number;
  version: number;
  payload: ContentRef;
}

/** How a chain run ended, as each of its steps records it. */
export interface RunResult {
  status: 'completed' | 'rejected' | 'aborted';
  /** The decision that ended the run; for a completed run it holds the final value. */
  decision?: Decision;
}

type Announced<T> = T & { review: ReviewBrief };

export type ReviewEvent =
  | { type: 'review.opened'; header: ReviewHeader; terms: ReviewTerms }
  // Inside its undo window. Only the inbox may show this. An export shows its hash, so it is salted against guessing.
  | { type: 'review.answered'; decision: Decision; finalAt: number; salt?: string }
  | { type: 'review.answer_undone' }
  | Announced<{ type: 'review.decided'; decision: Decision }>
  | Announced<{ type: 'review.closed'; reason: ClosedReason; supersededBy?: string; policy: PolicyInForce }>
  | Announced<{ type: 'review.changes_requested'; action: ActionTaken; notes?: ContentRef }>
  | { type: 'review.change_request_withdrawn' }
  | Announced<{ type: 'review.resubmitted' }>
  | Announced<{ type: 'review.action_taken'; action: ActionTaken; notes?: ContentRef }>
  | { type: 'review.claimed' }
  | { type: 'review.released' }
  | Announced<{
      type: 'review.assigned';
      assignee: string | null;
      previous: string | null;
      ladderIndex?: number;
    }>
  | { type: 'review.link_issued'; linkId: string; expiresAt: number }
  | { type: 'review.link_closed'; linkId: string }
  // An outside signer handed the review back. The notes hold `recipient_label` and `text`.
  | Announced<{
      type: 'review.returned';
      linkId: string;
      reason: 'declined' | 'questions';
      notes: ContentRef;
    }>
  // These three are for the orchestrator, and stand on a run's first review.
  | { type: 'review.run_requested'; run: RunBrief; steps: PlannedStep[]; first: Turn }
  | { type: 'review.run_withdrawn'; runId: string; reason: 'cancelled' | 'superseded' }
  | { type: 'review.run_blocked'; runId: string; turn: number; code: string; reason: string }
  | { type: 'review.run_ended'; result: RunResult }
  | { type: 'review.redeemed'; token?: string }
  | { type: 'review.callback.replayed'; mode: 'retry' | 'resend'; deliveryId: string; replayOf?: string }
  | Announced<{ type: 'review.veto_delivery_failed'; deliveryId: string }>
  | { type: 'review.erased'; owner: string };

/** The id under which a review's content is stored. The steps of a run share theirs. */
export function contentOwner(reviewId: string, { seat }: Pick<ReviewHeader, 'seat'>): string {
  return seat?.runId ?? reviewId;
}

export function deciderName({ claimedReviewer, by }: Pick<Decision, 'claimedReviewer' | 'by'>): string {
  return claimedReviewer ?? actorLabel(by);
}
