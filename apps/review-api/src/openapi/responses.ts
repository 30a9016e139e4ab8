import type { Schema } from '@countersign/contracts';
import { ACCOUNT_SCHEMAS } from './account-schemas.js';
import { AUDIT_SCHEMAS } from './audit-schemas.js';
import { CHAIN_SCHEMAS } from './chain-schemas.js';
import { DELIVERY_SCHEMAS } from './delivery-schemas.js';
import { REVIEW_SCHEMAS } from './review-schemas.js';
import { flag, integer, json, list, noted, object, oneOf, page, ref, text, uuid } from './shapes.js';
import type { Properties } from './shapes.js';
import { SHARING_SCHEMAS } from './sharing-schemas.js';
import { WORKFLOW_SCHEMAS } from './workflow-schemas.js';

export const SCHEMAS: Properties = {
  ...REVIEW_SCHEMAS,
  ...CHAIN_SCHEMAS,
  ...WORKFLOW_SCHEMAS,
  ...DELIVERY_SCHEMAS,
  ...SHARING_SCHEMAS,
  ...ACCOUNT_SCHEMAS,
  ...AUDIT_SCHEMAS,
  Readiness: object({ ready: flag, database: flag, broker: flag }),
  Error: object({
    error: object(
      { type: text, code: noted(text, 'Stable: branch on this.'), message: text, doc_url: text },
      {
        param: noted(text, 'The first field at fault.'),
        details: list(object({ message: text }, { path: text, code: text, line: integer, column: integer })),
      },
    ),
  }),
};

type Answers = [route: string, schema: Schema][];

const under = (prefix: string, schema: Schema, ...routes: string[]): Answers =>
  routes.map((route) => [route.replace(/ |$/, ` /api/v1/${prefix}`), schema]);

/** `GET prefix` answers a page of these, and the other routes answer one. */
const collection = (prefix: string, name: string, ...routes: string[]): Answers => [
  ...under(prefix, page(name), 'GET'),
  ...under(prefix, ref(name), ...routes),
];

const deleted = (kind: string): Schema => object({ object: oneOf(kind), id: uuid, deleted: flag });

const ACTS =
  'decide action retry cancel-request veto confirm undo claim release reassign cancel redeem erase';

/** What each route answers, by its name. A test calls every route and holds it to this. */
export const RESPONSES = new Map<string, Schema>([
  ...collection('reviews', 'Review', 'POST', 'GET /:id', 'PUT /:id', 'GET /:id/wait'),
  ...under('reviews', ref('Review'), ...ACTS.split(' ').map((act) => `POST /:id/${act}`)),
  ...collection('reviews/:id/versions', 'ReviewVersion'),
  ...collection('feedback', 'Feedback'),
  ...under('inbox/queue', ref('QueuePage'), 'GET'),
  ...under('inbox/reviews/:id', ref('InboxReview'), 'GET'),
  ['POST /v1/reviews', ref('V1Receipt')],
  ['GET /v1/reviews/:id', ref('V1Review')],
  ...under('events/ticket', object({ ticket: text, expires_in: integer }), 'POST'),
  ...collection('templates', 'Template', 'POST', 'GET /:id', 'PUT /:id'),
  ...under('templates/:id', deleted('template'), 'DELETE'),
  ...under('templates/:id/stats', ref('TemplateStats'), 'GET'),
  ...under('stats', ref('Stats'), 'GET'),

  ...collection('chain-runs', 'ChainRun', 'POST', 'GET /:id', 'POST /:id/abort'),
  ...under('reviews/:id/chain', ref('ChainRun'), 'GET'),

  ...collection('workflows', 'Workflow', 'POST', 'GET /:name'),
  ...collection('workflow-runs', 'WorkflowRunSummary'),
  ...under(
    '',
    ref('WorkflowRun'),
    'POST workflows/:name/runs',
    'GET workflow-runs/:id',
    'POST workflow-runs/:id/cancel',
  ),
  ['POST /webhooks/projects/:project/workflows/callback/:id', ref('WorkflowCallbackReceipt')],
  ...under('agents', ref('Agent'), 'POST'),
  ...under('agents/:id', ref('AgentDetail'), 'GET'),
  ...under('', page('RankedAgent'), 'GET agents', 'GET work-units/:id/candidates'),
  ...collection('work-units', 'WorkUnitSummary'),
  ...under('work-units/:id', ref('WorkUnit'), 'GET', 'POST /outcome'),
  ...under('calibration', ref('Calibration'), 'GET'),
  ...under('spot-checks', ref('SpotChecks'), 'GET', 'PATCH'),

  ...collection('webhooks/deliveries', 'Delivery', 'GET /:id', 'POST /:id/retry', 'POST /:id/resend'),
  ...under('webhooks/deliveries/recover', object({ object: oneOf('recovery'), retried: integer }), 'POST'),
  ...under('webhooks/health', ref('WebhookHealth'), 'GET'),
  ...collection('webhooks/subscriptions', 'Subscription', 'POST', 'PUT /:id'),
  ...under('webhooks/subscriptions/:id', deleted('webhook_subscription'), 'DELETE'),
  ...under('webhooks/subscriptions/:id/test', ref('Delivery'), 'POST'),

  ...collection('reviews/:id/tokens', 'ReviewLink', 'DELETE /:link_id'),
  ...under('reviews/:id/token', ref('ReviewLink'), 'POST'),
  ...under('links/:token', ref('SignerView'), 'GET', 'POST /code', 'POST /verify'),
  ...under('links/:token', ref('SignerResult'), 'POST /decide', 'POST /decline', 'POST /questions'),
  ...collection('notes', 'Note', 'POST', 'GET /:id', 'PATCH /:id'),
  ...under('notes/tags', object({ items: list(text) }), 'GET'),
  ...under('notes/:id/attachments', ref('NoteAttachment'), 'POST'),

  ...under('auth/key-info', ref('KeyInfo'), 'GET'),
  ...under('auth/options', object({ password: flag, oidc: flag }), 'GET'),
  ...under('auth', ref('Session'), 'POST /sign-in', 'POST /accept', 'GET /me', 'POST /project'),
  ...under('auth/welcome', ref('Colleague'), 'POST'),
  ...under('auth/sign-out', object({ signed_out: flag }), 'POST'),
  ...under('auth/password', object({ changed: flag }), 'POST'),
  ...collection('people', 'Colleague'),
  ...collection('settings/people', 'Person', 'POST', 'POST /:id/link', 'PUT /:id', 'DELETE /:id'),
  ...collection('settings/api-keys', 'ApiKey', 'POST', 'DELETE /:id'),
  ...collection('projects', 'Project', 'POST'),
  ...under('settings/project', ref('Project'), 'GET', 'PUT'),
  ...under(
    'settings/notifications',
    object({ object: oneOf('notification_channels'), email: flag, slack: flag }),
    'GET',
  ),
  ...under('settings/hmac-secret', ref('SigningSecret'), 'GET', 'POST /rotate'),

  ...collection('audit', 'AuditEvent'),
  ...under('audit/as-of/:id', ref('AuditState'), 'GET'),
  ...under('audit/key', ref('AuditKey'), 'GET'),
  ...under('audit/checkpoint', ref('Checkpoint'), 'GET'),
  ...under('audit/consistency', ref('ConsistencyProof'), 'GET'),
  ...under('reviews/:id/receipt', ref('Receipt'), 'GET'),

  ['GET /healthz', object({ status: oneOf('ok') })],
  ['GET /readyz', ref('Readiness')],
  ['POST /mcp', noted(json, 'A JSON-RPC 2.0 response.')],
  ...under('openapi.json', json, 'GET'),
]);

/** Routes that answer 200 rather than 201 when the thing is already there. */
export const REGISTRATIONS = new Set(['POST /api/v1/workflows', 'POST /api/v1/agents']);

/** Routes that answer something other than JSON. */
export const MEDIA_TYPES = new Map([
  ['GET /api/v1/events/stream', 'text/event-stream'],
  ['GET /api/v1/audit/export', 'application/x-ndjson'],
  ['GET /api/v1/audit/events.csv', 'text/csv'],
  ['GET /api/v1/docs', 'text/html'],
]);
