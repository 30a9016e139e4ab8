import type { Actor, ContentRef, SecretRef } from '../log/recorded.js';

export const PRIORITIES = ['low', 'normal', 'high', 'critical'] as const;
export type Priority = (typeof PRIORITIES)[number];

export const TIMEOUT_ACTIONS = ['expire', 'auto_approve', 'auto_reject'] as const;
export type TimeoutAction = (typeof TIMEOUT_ACTIONS)[number];

export const IRREVERSIBILITIES = ['reversible', 'costly_reversible', 'irreversible'] as const;
export type Irreversibility = (typeof IRREVERSIBILITIES)[number];

export const OPEN_STATUSES = ['pending', 'awaiting_iteration', 'awaiting_external', 'monitoring'] as const;
export const REVIEW_STATUSES = [...OPEN_STATUSES, 'decided', 'expired'] as const;
export type ReviewStatus = (typeof REVIEW_STATUSES)[number];

export const OUTCOMES = ['approved', 'rejected', 'confirmed', 'vetoed', 'max_iterations_reached'] as const;
export type Outcome = (typeof OUTCOMES)[number];

export interface Action {
  id: string;
  label: string;
  kind: 'decision' | 'iteration' | 'side_effect';
  decision_value?: 'approved' | 'rejected';
  webhook_event?: string;
  requires_feedback?: boolean;
  confirmation?: boolean;
  style?: string;
  enabled_for_status?: string[];
}

export interface Callback {
  /** A sealed `Destination`. */
  target: SecretRef;
  /** Replaces the default set of events. */
  events?: string[];
  /** The creating key's secret, for the `/v1` dialect. */
  signingSecret?: SecretRef;
}

export interface Destination {
  url: string;
  /** A fixed header that authenticates us to the receiver. */
  header?: { name: string; value: string };
}

/** A review's place in a chain run. */
export interface ChainSeat {
  runId: string;
  /** The review that the run's 201 named. Redeeming any step redeems this one. */
  firstReviewId: string;
  stepId: string;
  number: number;
  total: number;
  /** Counts the times that the run has opened a step. The seats of a quorum share a turn. */
  turn: number;
  quorum: boolean;
  /** Who has already decided a step that still counts. */
  earlierDeciders: string[];
  /** The step is for an outside signer, who gets a link by email. */
  signer?: { email: string; expiresInSeconds: number; requireCode: boolean };
}

/** Set when Countersign itself asks, on behalf of a workflow run or the decision engine. */
export interface Origin {
  kind: 'workflow_step' | 'spot_check';
  /** The run, or the work unit. */
  id: string;
}

/** What services that react to a review need to know of it. Fixed at creation. */
export interface ReviewHeader {
  dialect: 'api' | 'v1';
  createdBy: Actor;
  priority: Priority;
  template?: { id: string; slug: string; revision: number };
  /** A list of `Field`. Without one, the fields come from the payload's keys. */
  fields?: ContentRef;
  /** The payload as first submitted. */
  suggested: ContentRef;
  /** The caller's descriptive members, by their request names: `title`, `metadata` and so on. */
  request?: ContentRef;
  callback?: Callback;
  /** Counted from creation; at its end, `action` happens. */
  timeout?: { action: TimeoutAction | 'confirm'; seconds: number; at: number };
  seat?: ChainSeat;
  origin?: Origin;
}

/** The rest of what is fixed at creation, which only the review's own rules need. */
export interface ReviewTerms {
  /** Absent means approve, reject and request changes. */
  actions?: Action[];
  monitoring?: true;
  assignee?: string;
  ladder?: { actor: string; trigger_after_seconds: number }[];
  confidence?: number;
  irreversibility?: Irreversibility;
  maxIterations?: number;
  /** An approval can be redeemed until this long after it became final. */
  redeemWithinSeconds?: number;
  useBy?: number;
  /** Keyed digests: the key and the body themselves are erasable content. */
  idempotency?: { key: string; body: string };
  subject?: string;
}
