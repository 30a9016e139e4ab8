import { isoTime } from '@countersign/contracts';
import type { Attempt, Delivery, Destination } from '@countersign/contracts';
import { EventStore } from '@countersign/event-store';
import { Injectable } from '@nestjs/common';
import { may } from '../access/caller.js';
import type { Caller } from '../access/caller.js';

@Injectable()
export class DeliveryPresenter {
  constructor(private readonly store: EventStore) {}

  /** `withResponses` adds what the receiver said to each failed attempt. */
  async present(delivery: Delivery, caller: Caller, withResponses = false): Promise<object> {
    const { order, status, history } = delivery;
    const { topic } = order;
    const last = history.at(-1);
    const attempts = history.map((attempt, index) =>
      this.presentAttempt(attempt, delivery.attempts - history.length + index + 1, withResponses),
    );
    const [url, attempt_log] = await Promise.all([this.shownUrl(delivery, caller), Promise.all(attempts)]);
    return {
      object: 'webhook_delivery',
      id: delivery.id,
      review_id: topic.reviewId ?? null,
      run_id: topic.runId ?? null,
      subscription_id: topic.subscriptionId ?? null,
      event_type: topic.eventType,
      channel: topic.profile,
      url,
      status,
      attempts: delivery.attempts,
      max_attempts: delivery.earlierAttempts + order.delays.length + 1,
      last_attempt_at: isoTime(last?.at),
      next_attempt_at: isoTime(delivery.nextAttemptAt),
      last_error: last?.error ?? null,
      delivered_at: isoTime(delivery.deliveredAt),
      replay_of: order.replayOf ?? null,
      replayed_as: delivery.resentAs,
      attempt_log,
      created_at: isoTime(delivery.createdAt),
      // Gatewerk's Python SDK reads these names.
      success: status === 'delivered',
      status_code: last?.statusCode ?? null,
      attempt: delivery.attempts,
      error: last?.error ?? null,
    };
  }

  /** A review shows its own callback URL. Any other may hold someone else's token, so only its origin is shown. */
  private async shownUrl({ order: { topic, target } }: Delivery, caller: Caller): Promise<string | null> {
    const url = (await this.store.vault.openJson<Destination>(target))?.url;
    if (!url) return null;
    const isCallback =
      !topic.subscriptionId && (topic.profile === 'webhook' || topic.profile === 'callback.v1');
    if (isCallback || (may(caller, 'admin') && topic.profile !== 'slack')) return url;
    return topic.profile === 'email' ? 'mailto:' : new URL(url).origin;
  }

  private async presentAttempt(attempt: Attempt, number: number, withResponse: boolean): Promise<object> {
    return {
      attempt: number,
      at: isoTime(attempt.at),
      duration_ms: attempt.durationMs,
      status_code: attempt.statusCode ?? null,
      error: attempt.error ?? null,
      ...(withResponse && {
        response: (attempt.response && (await this.store.vault.open(attempt.response))) ?? null,
      }),
    };
  }
}
