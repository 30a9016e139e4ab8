import type { ReviewEvent } from '../reviews/review-events.js';
import type { Recorded } from './recorded.js';

/**
 * Nobody is waiting for another service to react to these, and they are most of the log. The relay holds
 * them for a moment, so that they wake the consumers together with something that matters.
 */
export function canWait({ event }: Recorded): boolean {
  if (event.type === 'delivery.requested' || event.type === 'delivery.succeeded') return true;
  const opened = event as ReviewEvent;
  return opened.type === 'review.opened' && !opened.header.seat && !opened.header.origin;
}
