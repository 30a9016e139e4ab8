import type { Delivery } from '@countersign/contracts';
import {
  activeSpan,
  currentTraceparent,
  latencyMetric,
  markFailed,
  SpanKind,
  traced,
} from '@countersign/event-store';
import type { SpanPlan } from '@countersign/event-store';
import type { Letter, Sender, SendResult } from './sender.js';

const recordAttempt = latencyMetric(
  'countersign_delivery_attempt_duration_seconds',
  'Time that one attempt at a webhook, workflow call or notification took',
);

/** Sends the letter, with the trace in its headers if there is one, and counts the attempt by its result. */
export function observedSend(sender: Sender, letter: Letter, delivery: Delivery): Promise<SendResult> {
  const { profile, eventType } = delivery.order.topic;
  const plan = (): SpanPlan => ({
    name: `send ${eventType}`,
    kind: SpanKind.CLIENT,
    parent: currentTraceparent(),
    attributes: {
      'countersign.delivery.id': delivery.id,
      'countersign.delivery.profile': profile,
      'countersign.delivery.attempt': delivery.attempts + 1,
    },
  });
  return traced(plan, async () => {
    const began = performance.now();
    const traceparent = currentTraceparent();
    const sent = await sender.send(
      traceparent ? { ...letter, headers: { ...letter.headers, traceparent } } : letter,
    );
    const result = sent.error === undefined ? 'delivered' : sent.statusCode ? 'refused' : 'unreachable';
    recordAttempt(began, { profile, result });
    if (sent.statusCode) activeSpan()?.setAttribute('http.response.status_code', sent.statusCode);
    if (sent.error !== undefined) markFailed(activeSpan(), result);
    return sent;
  });
}
