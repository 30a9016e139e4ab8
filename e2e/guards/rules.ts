import { newEmail, PASSWORD, person } from '../people/support.js';
import { EMAIL } from '../support/index.js';
import type { Api } from '../support/index.js';
import type { Json } from './contract.js';
import { step, unique, workflowSource } from './world.js';
import type { World } from './world.js';

/** A request that should succeed. By default it comes from a key that has only the route's scope. */
export interface Example {
  params?: (string | Promise<string>)[];
  query?: Record<string, Json>;
  body?: Json;
  as?: Api;
  sign?: World['sign'];
}

/** The scopes of which any one admits a caller; `member` for any credential; `public` for none. */
export type Rule = string;
export type Row = [Rule, ((world: World) => Example | Promise<Example>)?];

const RUNS = 'reviews:read workflows:run';
const FIELDS = [{ name: 'text', type: 'text' }];

const on =
  (thing: (world: World) => Promise<Json>, body?: object, key = 'id') =>
  async (world: World) => {
    const made = await thing(world);
    return { params: [made[key] ?? made], body };
  };
const pending = (body?: object) => on((w) => w.pending(), body);
const link = (body?: object) => on((w) => w.link(), body, 'token');
const asPerson = (body?: object) => async (w: World) => ({
  params: [w.monitored()],
  body,
  as: await w.reviewer(),
});
async function undoable(w: World) {
  const [id, as] = await Promise.all([w.pending({}, { undo_seconds: 3600 }), w.reviewer()]);
  await as.decide(id, 'approved', { feedback: 'Fine.', edited_payload: { subject: 'Edited' } });
  return { params: [id], as };
}
const welcome = async (w: World, more = {}) => ({
  body: { token: new URL((await w.invitation()).link).hash.slice(1), ...more },
});
/** For settings that would change how the other examples behave. */
const elsewhere = (body: object) => async (w: World) => ({
  body,
  as: (await w.stage.deployment.project()).admin,
});

/**
 * Who may call each route, written here rather than read from the server, with an example of each.
 * A route that is missing fails the suite. Paths are under `/api/v1` unless they start with `~`.
 */
export const ROWS: Record<string, Row> = {
  'POST /reviews': [
    'reviews:create',
    (w) => ({ body: { template: 'email-review', payload: EMAIL, callback_url: w.hookUrl } }),
  ],
  'GET /reviews': ['reviews:read'],
  'GET /reviews/:id': ['reviews:read', async (w) => ({ params: [w.approved()], as: await w.reviewer() })],
  'PUT /reviews/:id': ['reviews:create', on((w) => w.sentBack(), { payload: EMAIL, version: 1 })],
  'GET /reviews/:id/versions': ['reviews:read', on((w) => w.sentBack())],
  'GET /reviews/:id/wait': ['reviews:read', on((w) => w.approved())],
  'POST /reviews/:id/cancel': ['reviews:create', pending()],
  'POST /reviews/:id/redeem': ['reviews:create', on((w) => w.approved(), {})],
  'POST /reviews/:id/decide': ['reviews:decide', pending({ decision: 'approved' })],
  'POST /reviews/:id/action': ['reviews:decide', pending({ action_id: 'reject', feedback: 'No.' })],
  'POST /reviews/:id/retry': ['reviews:decide', pending({ feedback: 'Shorter.' })],
  'POST /reviews/:id/cancel-request': ['reviews:decide', on((w) => w.sentBack())],
  'POST /reviews/:id/veto': ['reviews:decide', asPerson({ note: 'Too soon.' })],
  'POST /reviews/:id/confirm': ['reviews:decide', asPerson({})],
  'POST /reviews/:id/undo': ['reviews:decide', undoable],
  'POST /reviews/:id/claim': ['reviews:decide', pending()],
  'POST /reviews/:id/release': ['reviews:decide', on((w) => w.after('claim'))],
  'POST /reviews/:id/reassign': ['reviews:decide', pending({ assignee: 'role:admin' })],
  'POST /reviews/:id/erase': ['admin', on((w) => w.approved())],
  'GET /reviews/:id/receipt': ['reviews:read audit:read', on((w) => w.approved())],
  'POST ~/v1/reviews': [
    'reviews:create',
    (w) => ({ body: { title: 'Send?', output: EMAIL, callback: { url: w.hookUrl } } }),
  ],
  'GET ~/v1/reviews/:id': ['reviews:read', on((w) => w.approved())],
  'POST /events/ticket': ['reviews:read'],
  // It takes a ticket, or checks a key itself.
  'GET /events/stream': ['public', async (w) => ({ query: await w.admin.ok('POST', '/events/ticket') })],
  'GET /inbox/queue': ['reviews:read', async (w) => ({ as: await w.reviewer() })],
  'GET /inbox/reviews/:id': ['reviews:read', undoable],
  'GET /feedback': ['feedback:read'],
  'GET /stats': ['stats:read'],

  'GET /templates': ['templates:read'],
  'POST /templates': [
    'templates:write',
    () => ({ body: { slug: unique('t'), name: 'New', fields: FIELDS } }),
  ],
  'GET /templates/:id': ['templates:read', on((w) => w.template())],
  'PUT /templates/:id': ['templates:write', on((w) => w.template(), { name: 'Renamed' })],
  'DELETE /templates/:id': ['templates:write', on((w) => w.template())],
  'GET /templates/:id/stats': ['stats:read', on((w) => w.template())],

  'POST /chain-runs': [
    'reviews:create',
    () => ({ body: { definition: { steps: [step('only')] }, initial_payload: EMAIL } }),
  ],
  'GET /chain-runs': ['reviews:read'],
  'GET /chain-runs/:id': [
    'reviews:read',
    on((w) => w.chain([step('all', { quorum: { required: 2, seats: 3 } })])),
  ],
  'POST /chain-runs/:id/abort': ['reviews:create', on((w) => w.chain())],
  'GET /reviews/:id/chain': ['reviews:read', on((w) => w.chain(), undefined, 'step_1_review_id')],

  'POST /workflows': ['workflows:write', () => ({ body: { source: workflowSource(unique('w')) } })],
  'GET /workflows': [RUNS],
  'GET /workflows/:name': [RUNS, on((w) => w.workflow())],
  'POST /workflows/:name/runs': [
    'workflows:run',
    (w) => ({ params: [w.workflow()], body: { input: w.runInput } }),
  ],
  'GET /workflow-runs': [RUNS],
  'GET /workflow-runs/:id': [RUNS, on((w) => w.workUnit(), undefined, 'instance_uuid')],
  'POST /workflow-runs/:id/cancel': ['workflows:run', on((w) => w.run())],
  'POST ~/webhooks/projects/:project/workflows/callback/:id': [
    'public',
    async (w) => {
      const run = await w.run();
      const query = Object.fromEntries((await w.round(run)).searchParams);
      return { params: [w.project.id, run], query, body: { work_unit_name: 'draft' }, sign: w.sign };
    },
  ],
  'POST /agents': ['workflows:write', () => ({ body: { name: unique('agent') } })],
  'GET /agents': [RUNS],
  'GET /agents/:id': [RUNS, on((w) => w.agent())],
  'GET /work-units': [RUNS],
  'GET /work-units/:id': [RUNS, on((w) => w.workUnit())],
  'GET /work-units/:id/candidates': [RUNS, on((w) => w.workUnit())],
  'POST /work-units/:id/outcome': ['workflows:write', on((w) => w.workUnit(), { truth: 'yes' })],
  'GET /calibration': [RUNS],
  'GET /spot-checks': [RUNS],
  'PATCH /spot-checks': ['workflows:write', () => ({ body: { rate: 0.5 } })],

  'GET /webhooks/deliveries': ['reviews:read'],
  'GET /webhooks/deliveries/:id': ['reviews:read', on((w) => w.delivery())],
  'POST /webhooks/deliveries/:id/retry': ['callbacks.manage', on((w) => w.delivery())],
  'POST /webhooks/deliveries/:id/resend': ['callbacks.manage', on((w) => w.delivery())],
  'POST /webhooks/deliveries/recover': [
    'callbacks.manage',
    () => ({ body: { since: '2020-01-01T00:00:00Z' } }),
  ],
  'GET /webhooks/health': ['callbacks.manage'],
  'GET /webhooks/subscriptions': ['admin'],
  'POST /webhooks/subscriptions': ['admin', (w) => elsewhere({ url: w.hookUrl })(w)],
  'PUT /webhooks/subscriptions/:id': ['admin', on((w) => w.subscription(), { enabled: false })],
  'DELETE /webhooks/subscriptions/:id': ['admin', on((w) => w.subscription())],
  'POST /webhooks/subscriptions/:id/test': ['admin', on((w) => w.subscription(['review.vetoed']))],

  'POST /reviews/:id/token': ['reviews:share', on((w) => w.pending({}, { enable_review_links: true }), {})],
  'GET /reviews/:id/tokens': ['reviews:read', on((w) => w.link(), undefined, 'review_id')],
  'DELETE /reviews/:id/tokens/:link_id': [
    'reviews:share',
    (w) => w.link().then(({ review_id, id }) => ({ params: [review_id, id] })),
  ],
  'GET /links/:token': ['public', link()],
  'POST /links/:token/code': [
    'public',
    on((w) => w.link({ recipient_email: newEmail(), require_code: true }), undefined, 'token'),
  ],
  'POST /links/:token/verify': [
    'public',
    (w) => w.codedLink().then(({ token, code }) => ({ params: [token], body: { code } })),
  ],
  'POST /links/:token/decide': ['public', link({ decision: 'approved' })],
  'POST /links/:token/decline': ['public', link({ reason: 'Not mine.' })],
  'POST /links/:token/questions': ['public', link({ text: 'Why?' })],

  'POST /notes': ['notes:write', () => ({ body: { body: 'A note.' } })],
  'GET /notes': ['notes:read'],
  'GET /notes/tags': ['notes:read'],
  'GET /notes/:id': ['notes:read', on((w) => w.note())],
  'PATCH /notes/:id': [
    'notes:write',
    (w) => w.note().then(({ id, updated_at }) => ({ params: [id], body: { updated_at, body: 'Changed.' } })),
  ],
  'DELETE /notes/:id': ['notes:write', on((w) => w.note())],
  'POST /notes/:id/attachments': [
    'notes:write',
    async (w) => on(() => w.note(), { target_kind: 'review', target_id: await w.pending() })(w),
  ],
  'DELETE /notes/:id/attachments/:attachment_id': [
    'notes:write',
    (w) => w.note().then(({ id, attachments }) => ({ params: [id, attachments[0].id] })),
  ],

  'GET /auth/key-info': ['member'],
  'GET /auth/options': ['public'],
  'POST /auth/sign-in': [
    'public',
    async (w) => ({ body: { email: (await person(w.project)).email, password: PASSWORD } }),
  ],
  'POST /auth/welcome': ['public', welcome],
  'POST /auth/accept': ['public', (w) => welcome(w, { password: PASSWORD })],
  'GET /auth/me': ['member', async (w) => ({ as: await w.reviewer() })],
  'POST /auth/project': [
    'member',
    async (w) => ({ as: await person(w.project), body: { project_id: w.project.id } }),
  ],
  'POST /auth/password': [
    'member',
    async (w) => ({
      as: await person(w.project),
      body: { current_password: PASSWORD, password: `${PASSWORD} staple` },
    }),
  ],
  'POST /auth/sign-out': ['member', async (w) => ({ as: await person(w.project) })],
  'GET /auth/oidc/start': ['public'],
  'GET /auth/oidc/callback': ['public'],
  'GET /people': ['reviews:decide'],
  'GET /settings/people': ['admin'],
  'POST /settings/people': ['admin', () => ({ body: { email: newEmail() } })],
  'POST /settings/people/:id/link': ['admin', on((w) => w.invitation())],
  'PUT /settings/people/:id': ['admin', on((w) => w.invitation(), { role: 'auditor' })],
  'DELETE /settings/people/:id': ['admin', on((w) => w.invitation())],

  'POST /projects': ['admin', (w) => ({ body: { name: unique('p') }, as: w.stage.deployment.operator })],
  'GET /projects': ['admin'],
  'GET /settings/project': ['admin'],
  'PUT /settings/project': ['admin', elsewhere({ name: 'Renamed' })],
  'GET /settings/notifications': ['admin'],
  'GET /settings/hmac-secret': ['admin'],
  'POST /settings/hmac-secret/rotate': ['admin', () => ({ body: {} })],
  'POST /settings/api-keys': ['admin', () => ({ body: { name: 'Another' } })],
  'GET /settings/api-keys': ['admin'],
  'DELETE /settings/api-keys/:id': [
    'admin',
    on((w) => w.admin.ok('POST', '/settings/api-keys', { name: 'Old' })),
  ],

  'GET /audit': ['audit:read'],
  'GET /audit/as-of/:id': ['audit:read', on((w) => w.approved())],
  'GET /audit/export': ['audit:read', () => ({ query: { content: true } })],
  'GET /audit/events.csv': ['audit:read'],
  'GET /audit/key': ['public'],
  'GET /audit/checkpoint': ['audit:read'],
  'GET /audit/consistency': ['audit:read', () => ({ query: { from: 3 } })],

  'POST ~/mcp': ['member', () => ({ body: { jsonrpc: '2.0', id: 1, method: 'tools/list' } })],
  'GET ~/mcp': ['member'],
  'DELETE ~/mcp': ['member'],
  'GET /openapi.json': ['public'],
  'GET /docs': ['public'],
  'GET ~/healthz': ['public'],
  'GET ~/readyz': ['public'],
};
