import { refuse, started } from '@countersign/contracts';
import type { Attempt, Delivery, DeliveryEvent, Refused, Stamp } from '@countersign/contracts';

const HISTORY = 20;
const MAX_RETRY_AFTER_SECONDS = 3600;

export function evolve(
  state: Delivery | undefined,
  event: DeliveryEvent,
  { streamId: id, projectId, at }: Stamp,
): Delivery {
  if (event.type === 'delivery.requested') {
    const blank = { attempts: 0, earlierAttempts: 0, history: [], resentAs: [] };
    return {
      id,
      projectId,
      order: event.order,
      createdAt: at,
      status: 'pending',
      nextAttemptAt: at,
      ...blank,
    };
  }
  const delivery = started(state);
  const after = (attempt: Attempt): Delivery => ({
    ...delivery,
    attempts: delivery.attempts + 1,
    history: [...delivery.history, attempt].slice(-HISTORY),
    nextAttemptAt: undefined,
  });
  switch (event.type) {
    case 'delivery.succeeded':
      return { ...after(event.attempt), status: 'delivered', deliveredAt: at };
    case 'delivery.attempt_failed':
      return { ...after(event.attempt), nextAttemptAt: event.retryAt };
    case 'delivery.failed':
      return { ...after(event.attempt), status: 'failed' };
    case 'delivery.retried':
      return {
        ...delivery,
        order: { ...delivery.order, ...event.route },
        status: 'pending',
        earlierAttempts: delivery.attempts,
        nextAttemptAt: at,
      };
    case 'delivery.resent':
      return { ...delivery, resentAs: [...delivery.resentAs, event.as].slice(-HISTORY) };
    case 'delivery.suppressed':
      return {
        ...delivery,
        status: delivery.status === 'pending' ? 'suppressed' : delivery.status,
        nextAttemptAt: undefined,
        ...(event.reason === 'erased' && { erased: true }),
      };
  }
}

export interface AttemptReport {
  attempt: Attempt;
  now: number;
  /** Trying again cannot help. */
  final: boolean;
  /** The share to add to the wait. */
  jitter: number;
  retryAfterSeconds?: number;
}

/** A receiver's failure is an outcome, not an error: it is recorded together with the time of the next attempt. */
export function recordAttempt(
  delivery: Delivery,
  { attempt, now, final, jitter, retryAfterSeconds = 0 }: AttemptReport,
): DeliveryEvent[] {
  const { topic, delays } = delivery.order;
  if (attempt.error === undefined) return [{ type: 'delivery.succeeded', topic, attempt }];
  // It was suppressed meanwhile, or a replica that took over the lease has settled it.
  if (delivery.status !== 'pending') return [];
  const scheduled = delays[delivery.attempts - delivery.earlierAttempts];
  if (final || scheduled === undefined) return [{ type: 'delivery.failed', topic, attempt }];
  const seconds = Math.max(scheduled * (1 + jitter), Math.min(retryAfterSeconds, MAX_RETRY_AFTER_SECONDS));
  return [{ type: 'delivery.attempt_failed', attempt, retryAt: now + Math.round(seconds * 1000) }];
}

export function erased(): Refused {
  return refuse(
    'gone',
    'review_erased',
    'This delivery’s content has been erased, so it cannot be sent again.',
  );
}
