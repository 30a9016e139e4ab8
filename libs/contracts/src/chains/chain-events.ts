import type { Actor, ContentRef } from '../log/recorded.js';
import type { Decision } from '../reviews/review-events.js';
import type { ChainSeat, Outcome, Priority, ReviewHeader, ReviewTerms } from '../reviews/review-terms.js';

export const RUN_STATUSES = ['active', 'completed', 'rejected', 'aborted'] as const;
export type RunStatus = (typeof RUN_STATUSES)[number];

export interface PlannedSeat {
  /** As a review's `assignee`. */
  assignee: string;
  signer?: ChainSeat['signer'];
}

export interface PlannedStep {
  id: string;
  /** From 1. */
  number: number;
  templateId?: string;
  seats: PlannedSeat[];
  /** How many seats must approve. */
  required: number;
  condition?: string;
  priority?: Priority;
  timeoutSeconds?: number;
  /** A number is the earlier step to go back to. */
  onRejection: 'abort' | 'continue' | number;
}

/** What other services need to know of a run. Each of its events that they react to carries this. */
export interface RunBrief {
  id: string;
  firstReviewId: string;
  createdAt: number;
  totalSteps: number;
  rejectionPolicy: string;
  /** Names, guidance and metadata, which are erasable: the `ChainDefinitionDto` as sent. */
  definition: ContentRef;
  /** The request as a whole. Its `timeout` bounds every step. */
  header: ReviewHeader;
  terms: ReviewTerms;
}

/** One opening of one step: a review for each seat. */
export interface Turn {
  turn: number;
  step: PlannedStep;
  reviewIds: string[];
  value: ContentRef;
  iterations: number;
  earlierDeciders: string[];
}

/** How one review of a run ended. */
export interface Verdict {
  reviewId: string;
  stepId: string;
  number: number;
  assignee: string;
  outcome: Outcome | 'expired';
  by: string;
  at: number;
  openedAt: number;
  notes?: ContentRef;
  identities?: string[];
}

type Announced<T> = T & { run: RunBrief };

interface Ending {
  transcript: Verdict[];
  /** The payload as last submitted by the agent. */
  submitted: ContentRef;
  iterations: number;
}

export type ChainEvent =
  | Announced<{ type: 'chain.started'; steps: PlannedStep[]; first: Turn }>
  | Announced<{ type: 'chain.step_requested'; turn: Turn }>
  | Announced<{ type: 'chain.step_opened'; turn: Turn; previousReviewId?: string }>
  | { type: 'chain.seat_answered'; verdict: Verdict }
  | Announced<{ type: 'chain.step_decided'; verdict: Verdict; decision?: Decision }>
  | Announced<{
      type: 'chain.step_rejected';
      verdict: Verdict;
      policy: 'abort' | 'continue' | 'branch';
      next?: number;
    }>
  | { type: 'chain.changes_requested'; reviewId: string }
  // `keepsTurn`: the resubmitted review is also the new first step, so it stays open.
  | { type: 'chain.restarted'; value: ContentRef; keepsTurn: boolean }
  | Announced<{ type: 'chain.step_halted'; reviewId?: string; code: string; reason: string }>
  | Announced<Ending & { type: 'chain.completed'; verdict: Verdict; decision: Decision }>
  | Announced<Ending & { type: 'chain.rejected'; verdict: Verdict; decision?: Decision }>
  | Announced<
      Ending & { type: 'chain.aborted'; by: Actor; reason: string; anchorReviewId: string; skipped: number }
    >;

export const CHAIN_ENDINGS = ['chain.completed', 'chain.rejected', 'chain.aborted'] as const;
export type ChainEnding = Extract<ChainEvent, { type: (typeof CHAIN_ENDINGS)[number] }>;

export const PUBLIC_CHAIN_EVENTS = [
  'chain.step_opened',
  'chain.step_decided',
  'chain.step_rejected',
  'chain.step_halted',
  ...CHAIN_ENDINGS,
] as const;
export type PublicChainEvent = Extract<ChainEvent, { type: (typeof PUBLIC_CHAIN_EVENTS)[number] }>;

export function publicChainName({
  type,
}: PublicChainEvent): Exclude<PublicChainEvent['type'], 'chain.step_opened'> | 'chain.next_step_ready' {
  return type === 'chain.step_opened' ? 'chain.next_step_ready' : type;
}
