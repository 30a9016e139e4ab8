import type { Recorded } from '../log/recorded.js';
import type { ReviewBrief, ReviewEvent } from './review-events.js';

/** The stored events that the outside world hears of, by webhook or stream. */
export const PUBLIC_REVIEW_EVENTS = [
  'review.opened',
  'review.decided',
  'review.closed',
  'review.changes_requested',
  'review.resubmitted',
  'review.action_taken',
  'review.assigned',
  'review.returned',
  'review.veto_delivery_failed',
] as const;

export type PublicReviewEvent = Extract<ReviewEvent, { type: (typeof PUBLIC_REVIEW_EVENTS)[number] }>;

/** What a `callback_url` receives unless its request says otherwise. */
export const DEFAULT_CALLBACK_EVENTS = [
  'review.decided',
  'review.retried',
  'review.expired',
  'review.vetoed',
  'review.confirmed',
  'chain.step_decided',
  'chain.next_step_ready',
  'chain.step_rejected',
  'chain.step_halted',
  'chain.completed',
  'chain.rejected',
  'chain.aborted',
] as const;

export const WEBHOOK_EVENTS = [
  ...DEFAULT_CALLBACK_EVENTS,
  'review.created',
  'review.monitoring_created',
  'review.resubmitted',
  'review.action_taken',
  'review.assigned',
  'assignment.escalated',
  'review.sent_back',
  'review.questions_raised',
  'review.veto_delivery_failed',
] as const;

export type WebhookEvent = (typeof WEBHOOK_EVENTS)[number];

/** Public names are a contract of their own, apart from the names of stored events. */
export function publicName(event: PublicReviewEvent): WebhookEvent {
  switch (event.type) {
    case 'review.opened':
      return event.terms.monitoring ? 'review.monitoring_created' : 'review.created';
    case 'review.decided': {
      const { outcome } = event.decision;
      return outcome === 'vetoed' || outcome === 'confirmed' ? `review.${outcome}` : 'review.decided';
    }
    case 'review.closed':
      return 'review.expired';
    case 'review.changes_requested':
      return 'review.retried';
    case 'review.assigned':
      return event.ladderIndex === undefined ? 'review.assigned' : 'assignment.escalated';
    case 'review.returned':
      return event.reason === 'declined' ? 'review.sent_back' : 'review.questions_raised';
    default:
      return event.type;
  }
}

export function briefOf({ event, at }: Pick<Recorded<PublicReviewEvent>, 'event' | 'at'>): ReviewBrief {
  if (event.type !== 'review.opened') return event.review;
  return { ...event.header, createdAt: at, version: 1, payload: event.header.suggested };
}
