import { DELIVERY_STATUSES } from '@countersign/contracts';
import { flag, integer, list, noted, nullable, object, oneOf, ref, text, time, uuid } from './shapes.js';
import type { Properties } from './shapes.js';

export const DELIVERY_SCHEMAS: Properties = {
  Delivery: object(
    {
      object: oneOf('webhook_delivery'),
      id: uuid,
      event_type: text,
      channel: text,
      status: oneOf(...DELIVERY_STATUSES),
      attempts: integer,
      max_attempts: integer,
      replayed_as: list(uuid),
      attempt_log: list(
        object(
          {
            attempt: integer,
            at: time,
            duration_ms: integer,
            ...nullable({ status_code: integer, error: text }),
          },
          nullable({ response: text }),
        ),
      ),
      created_at: time,
      success: flag,
      attempt: integer,
      ...nullable({
        review_id: uuid,
        run_id: uuid,
        subscription_id: uuid,
        url: text,
        last_attempt_at: time,
        next_attempt_at: time,
        last_error: text,
        delivered_at: time,
        replay_of: uuid,
        status_code: integer,
        error: text,
      }),
    },
    nullable({ queued_at: time }),
  ),
  Subscription: object({
    object: oneOf('webhook_subscription'),
    id: uuid,
    url: text,
    events: list(text),
    enabled: flag,
    ...nullable({ description: text, disabled_reason: text }),
    created_at: time,
  }),
  WebhookHealth: object({
    object: oneOf('webhook_health'),
    recent: list(ref('Delivery')),
    veto_alerts: noted(list(ref('Delivery')), 'Vetoes that did not reach their agent.'),
    pending: integer,
    failed: integer,
    ...nullable({ oldest_pending_at: time }),
    consumers: list(object({ name: text, lag: integer, parked: integer })),
  }),
};
