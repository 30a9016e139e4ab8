import { visitor } from '../people/support.js';
import type { Api } from '../support/index.js';
import type { Json } from './contract.js';
import { ROWS } from './rules.js';
import type { Example, Row, Rule } from './rules.js';
import type { World } from './world.js';

const fullName = (short: string) =>
  short.includes('~') ? short.replace('~', '') : short.replace(' ', ' /api/v1');

export interface Prepared extends Omit<Example, 'params'> {
  params: string[];
  as: Api;
}

export class Route {
  readonly method: string;
  readonly path: string;
  readonly params: string[];
  /** Empty for `member` and `public`. */
  readonly scopes: string[];

  constructor(
    readonly name: string,
    readonly rule: Rule,
    private readonly example?: Row[1],
  ) {
    [this.method, this.path] = name.split(' ');
    this.params = this.path.match(/(?<=:)\w+/g) ?? [];
    this.scopes = rule === 'member' || rule === 'public' ? [] : rule.split(' ');
  }

  async prepare(world: World): Promise<Prepared> {
    const { params = [], ...example } = (await this.example?.(world)) ?? {};
    const holder = world.keys[this.scopes[0] ?? 'stats:read'];
    const as = this.rule === 'public' ? visitor(world.admin.url) : holder;
    return { as, ...example, params: await Promise.all(params) };
  }

  /** `params` go into the path as they are. An event stream is closed as soon as it has opened. */
  async send({ as, params, query = {}, body, sign }: Prepared) {
    const values = [...params];
    const target = `${this.path.replace(/:\w+/g, () => values.shift()!)}?${new URLSearchParams(query)}`;
    const raw = typeof body === 'object' && !Buffer.isBuffer(body) ? JSON.stringify(body) : body;
    if (!this.path.endsWith('/events/stream')) return as.call(this.method, `~${target}`, raw, sign?.(raw));
    const authorization = as.key && { authorization: `Bearer ${as.key}` };
    const response = await fetch(as.url + target, { headers: { ...as.headers, ...authorization } });
    const text = response.ok ? await response.body!.cancel().then(() => '') : await response.text();
    return { status: response.status, headers: response.headers, text, body: JSON.parse(text || 'null') };
  }
}

export const ROUTES = Object.entries(ROWS).map(([short, row]) => new Route(fullName(short), ...row));

const named = (short: string) => ROUTES.find(({ name }) => name === fullName(short))!;
const twins = (names: Record<string, string>) =>
  Object.entries(names).map(([name, short]) => [name, named(short)] as const);

/** Each RPC, and the route whose rule it must keep. */
export const RPC_TWINS = twins({
  CreateReview: 'POST /reviews',
  GetReview: 'GET /reviews/:id',
  ListReviews: 'GET /reviews',
  WaitReview: 'GET /reviews/:id/wait',
  DecideReview: 'POST /reviews/:id/decide',
  RequestChanges: 'POST /reviews/:id/retry',
  ResubmitReview: 'PUT /reviews/:id',
  CancelReview: 'POST /reviews/:id/cancel',
  RedeemReview: 'POST /reviews/:id/redeem',
  StreamEvents: 'POST /events/ticket',
  CreateChainRun: 'POST /chain-runs',
  GetChainRun: 'GET /chain-runs/:id',
  ListChainRuns: 'GET /chain-runs',
  AbortChainRun: 'POST /chain-runs/:id/abort',
  StartWorkflowRun: 'POST /workflows/:name/runs',
  GetWorkflowRun: 'GET /workflow-runs/:id',
  ListWorkflowRuns: 'GET /workflow-runs',
  CancelWorkflowRun: 'POST /workflow-runs/:id/cancel',
  RankAgents: 'GET /agents',
  RankCandidates: 'GET /work-units/:id/candidates',
});

/** The same for each MCP tool. */
export const TOOL_TWINS = twins({
  request_review: 'POST /reviews',
  wait_for_review: 'GET /reviews/:id/wait',
  get_review: 'GET /reviews/:id',
  resubmit_review: 'PUT /reviews/:id',
  cancel_review: 'POST /reviews/:id/cancel',
  list_templates: 'GET /templates',
  query_feedback: 'GET /feedback',
});

/** An example as the members of an RPC's message or of a tool's arguments. */
export function membersOf(route: Route, { params, query, body }: Prepared) {
  return { ...Object.fromEntries(route.params.map((name, at) => [name, params[at]])), ...query, ...body };
}

export function callTool(as: Api, name: string, args: Json) {
  const params = { name, arguments: { review_id: args.id, ...args } };
  return as.call('POST', '~/mcp', { jsonrpc: '2.0', id: 1, method: 'tools/call', params });
}
