import { CountersignError } from '../transport/errors.js';
import type { ClosedReason, Payload, Review } from './types.js';

/** A review without its content, so that the only value within reach is an approved one. */
export type ReviewRecord = Omit<Review, 'payload' | 'suggested_value' | 'approved_value' | 'edited_payload'>;

export interface Approved<T> {
  status: 'approved';
  authorized: true;
  /** The payload with the reviewers' edits. Act on this, never on what you submitted. */
  value: T;
  digest: string;
  review: ReviewRecord;
}

interface Unapproved<Status> {
  status: Status;
  authorized: false;
  feedback: string | null;
  /** In a chain, the step that stopped the run or asked for changes. */
  review: ReviewRecord;
}

export type ChangesRequested = Unapproved<'changes_requested'>;

export type Outcome<T = Payload> =
  | Approved<T>
  | (Unapproved<'rejected'> & { reasons: string[] })
  | (Unapproved<'expired'> & { reason: ClosedReason | 'halted' })
  | ChangesRequested
  /** For `oversight: 'monitoring'`, where the agent has already acted. */
  | Unapproved<'confirmed' | 'vetoed'>;

/** Whether the agent has nothing more to wait for. A decided step of an active run is not an answer. */
export function isAnswered({ status, chain_status }: Review<object>): boolean {
  if (chain_status && chain_status !== 'active') return true;
  if (status === 'awaiting_iteration') return true;
  return !chain_status && (status === 'decided' || status === 'expired');
}

/** For a review that `isAnswered`. `abortReason` is its run's. */
export function outcomeOf<T extends object>(full: Review<T>, abortReason?: string | null): Outcome<T> {
  const { payload, suggested_value, approved_value, edited_payload, ...review } = full;
  const { authorized, approved_digest, decision, feedback, chain_status } = review;
  if (authorized) {
    if (approved_value && approved_digest) {
      return { status: 'approved', authorized, value: approved_value, digest: approved_digest, review };
    }
    const message = 'This request was approved, but its content has since been erased. Ask again.';
    throw new CountersignError(410, { code: 'review_erased', message });
  }
  const unapproved = { authorized, feedback, review };
  if (chain_status === 'aborted') {
    return abortReason === 'cancelled' || abortReason === 'superseded'
      ? { status: 'expired', ...unapproved, feedback: null, reason: abortReason }
      : { status: 'expired', ...unapproved, feedback: abortReason ?? null, reason: 'halted' };
  }
  if (review.status === 'awaiting_iteration') return { status: 'changes_requested', ...unapproved };
  if (review.closed_reason) return { status: 'expired', ...unapproved, reason: review.closed_reason };
  if (decision === 'confirmed' || decision === 'vetoed') return { status: decision, ...unapproved };
  return { status: 'rejected', ...unapproved, reasons: review.rejection_reasons ?? [] };
}
