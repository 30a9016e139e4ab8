import type { Identified } from '../log/aggregate.js';
import type { ContentRef, SecretRef } from '../log/recorded.js';

export const DELIVERY_STATUSES = ['pending', 'delivered', 'failed', 'suppressed'] as const;
export type DeliveryStatus = (typeof DELIVERY_STATUSES)[number];

/** Names a row of delivery-worker's table of signatures and schedules. */
export type ProfileName = 'webhook' | 'callback.v1' | 'workflow' | 'slack' | 'email';

/** What a delivery is for. Each of its events repeats this, for services that react to them. */
export interface DeliveryTopic {
  profile: ProfileName;
  eventType: string;
  reviewId?: string;
  /** The chain run or workflow run. */
  runId?: string;
  subscriptionId?: string;
}

export interface DeliveryOrder {
  topic: DeliveryTopic;
  /** Whose content this is: erasing that owner erases the body too. */
  owner: string;
  /** A sealed `Destination`. */
  target: SecretRef;
  /** Sealed when it holds a link or a token. */
  body: { content: ContentRef } | { secret: SecretRef };
  /** Absent means the project's secret at the time of each attempt. */
  signingSecret?: SecretRef;
  /** Seconds to wait after each failed attempt. */
  delays: number[];
  /** A digest of the receiver's origin. */
  lane: string;
  /** First attempts in one queue go out one at a time, in this order. */
  queue?: { name: string; position: number };
  replayOf?: string;
}

export interface Attempt {
  at: number;
  durationMs: number;
  statusCode?: number;
  /** Our own words, never the receiver's or its address. Absent on success. */
  error?: string;
  /** The start of a failed response. Sealed, since a receiver may echo our headers. */
  response?: SecretRef;
}

export type DeliveryEvent =
  | { type: 'delivery.requested'; order: DeliveryOrder }
  | { type: 'delivery.succeeded'; topic: DeliveryTopic; attempt: Attempt }
  | { type: 'delivery.attempt_failed'; attempt: Attempt; retryAt: number }
  // The last attempt failed.
  | { type: 'delivery.failed'; topic: DeliveryTopic; attempt: Attempt }
  | { type: 'delivery.retried'; topic: DeliveryTopic; route: Pick<DeliveryOrder, 'target' | 'lane'> }
  | { type: 'delivery.resent'; topic: DeliveryTopic; as: string }
  | { type: 'delivery.suppressed'; reason: 'erased' | 'unsubscribed' | 'withdrawn' };

export interface Delivery extends Identified {
  order: DeliveryOrder;
  createdAt: number;
  status: DeliveryStatus;
  attempts: number;
  /** How many attempts came before the latest manual retry, which restarts the schedule. */
  earlierAttempts: number;
  /** The latest attempts, oldest first. The log has them all. */
  history: Attempt[];
  nextAttemptAt?: number;
  deliveredAt?: number;
  /** The latest resends of this delivery. */
  resentAs: string[];
  erased?: true;
}
