import { DELIVERY_STATUSES, SCOPES } from '@countersign/contracts';
import type { Schema } from '@countersign/contracts';
import { CHAIN_SCHEMAS } from './chain-schemas.js';
import { REVIEW_SCHEMAS } from './review-schemas.js';
import {
  flag,
  integer,
  list,
  noted,
  nullable,
  object,
  oneOf,
  page,
  ref,
  text,
  time,
  uuid,
} from './shapes.js';
import type { Properties } from './shapes.js';

const scopes = list(oneOf(...SCOPES));

export const SCHEMAS: Properties = {
  ...REVIEW_SCHEMAS,
  ...CHAIN_SCHEMAS,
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
  KeyInfo: object({
    object: oneOf('key_info'),
    id: uuid,
    name: text,
    project_id: uuid,
    scopes,
    prefix: text,
  }),
  ApiKey: object(
    {
      object: oneOf('api_key'),
      id: uuid,
      name: text,
      scopes,
      prefix: text,
      created_at: time,
      ...nullable({ revoked_at: time }),
    },
    { key: noted(text, 'Shown once.'), callback_signing_secret: noted(text, 'Shown once.') },
  ),
  Error: object({
    error: object(
      { type: text, code: noted(text, 'Stable: branch on this.'), message: text, doc_url: text },
      { param: text, details: list({ type: 'object' }) },
    ),
  }),
};

const under = (prefix: string, schema: Schema, ...routes: string[]): [string, Schema][] =>
  routes.map((route) => [route.replace(/ |$/, ` /api/v1/${prefix}`), schema]);

const ANSWERS = 'decide action retry cancel-request veto confirm undo claim release reassign cancel redeem';

/** What each route answers, by its name. A route that is missing here is described without a schema. */
export const RESPONSES = new Map<string, Schema>([
  ...under('reviews', ref('Review'), 'POST', 'GET /:id', 'PUT /:id', 'GET /:id/wait'),
  ...under('reviews', ref('Review'), ...ANSWERS.split(' ').map((answer) => `POST /:id/${answer}`)),
  ['GET /api/v1/reviews', page('Review')],
  ['GET /api/v1/reviews/:id/versions', page('ReviewVersion')],
  ['GET /api/v1/feedback', page('Feedback')],
  ['POST /v1/reviews', ref('V1Receipt')],
  ['GET /v1/reviews/:id', ref('V1Review')],
  ...under('chain-runs', ref('ChainRun'), 'POST', 'GET /:id', 'POST /:id/abort'),
  ['GET /api/v1/chain-runs', page('ChainRun')],
  ['GET /api/v1/reviews/:id/chain', ref('ChainRun')],
  ...under('templates', ref('Template'), 'POST', 'GET /:id', 'PUT /:id'),
  ['GET /api/v1/templates', page('Template')],
  ['DELETE /api/v1/templates/:id', object({ object: oneOf('template'), id: uuid, deleted: flag })],
  ...under('webhooks/deliveries', ref('Delivery'), 'GET /:id', 'POST /:id/retry', 'POST /:id/resend'),
  ['GET /api/v1/webhooks/deliveries', page('Delivery')],
  ['POST /api/v1/events/ticket', object({ ticket: text, expires_in: integer })],
  ['GET /api/v1/auth/key-info', ref('KeyInfo')],
  ...under('settings/api-keys', ref('ApiKey'), 'POST', 'DELETE /:id'),
  ['GET /api/v1/settings/api-keys', page('ApiKey')],
]);

/** Routes that answer something other than JSON. */
export const MEDIA_TYPES = new Map([
  ['GET /api/v1/events/stream', 'text/event-stream'],
  ['GET /api/v1/audit/export', 'application/x-ndjson'],
  ['GET /api/v1/docs', 'text/html'],
]);
