import { randomUUID } from 'node:crypto';
import { ROLES, SCOPES } from '@countersign/contracts';
import { Grpc, RPCS, toMessage } from '../edges/grpc-client.js';
import { person, visitor } from '../people/support.js';
import { Api, eventually } from '../support/index.js';
import { callTool, membersOf, ROUTES, RPC_TWINS, TOOL_TWINS } from './routes.js';
import type { Route } from './routes.js';
import { World } from './world.js';
import type { Stage } from './world.js';

const READING = ['reviews:read', 'templates:read', 'feedback:read', 'notes:read', 'stats:read'];
const SCOPES_OF_ROLE = {
  admin: ['admin'],
  reviewer: [...READING, 'reviews:decide', 'reviews:share', 'notes:write'],
  auditor: [...READING, 'audit:read'],
};

interface Party {
  name: string;
  api: Api;
  /** Absent without a valid credential. */
  scopes?: string[];
}

function expected({ scopes: needed }: Route, { scopes }: Party) {
  if (!scopes) return 'unauthenticated';
  const admitted = needed.length === 0 || [...needed, 'admin'].some((scope) => scopes.includes(scope));
  return admitted ? 'admitted' : 'forbidden';
}

function verdict(code = '') {
  if (/(missing|invalid)_api_key|session_ended/.test(code)) return 'unauthenticated';
  return code.includes('insufficient_scope') ? 'forbidden' : 'admitted';
}

async function toolError(as: Api, tool: string, args: object) {
  const { body } = await callTool(as, tool, args);
  return (body.error ?? JSON.parse(body.result.content[0].text).error)?.code;
}

export function accessSuite(stage: Stage) {
  let world: World, stranger: World, parties: Party[];

  beforeAll(async () => {
    [world, stranger] = await Promise.all([World.create(stage), World.create(stage)]);
    const { url } = world.admin;
    const revoked = await world.admin.ok('POST', '/settings/api-keys', { name: 'Old', scopes: ['admin'] });
    await world.admin.ok('DELETE', `/settings/api-keys/${revoked.id}`);
    const removed = await person(world.project, 'admin');
    const people = await Promise.all(ROLES.map((role) => person(world.project, role)));
    await world.admin.ok('DELETE', `/settings/people/${removed.id}`);
    await eventually(async () => expect((await removed.call('GET', '/auth/me')).status).toBe(401));
    const others = SCOPES.filter((scope) => scope !== 'admin');
    parties = [
      { name: 'nobody', api: visitor(url) },
      { name: 'a revoked key', api: new Api(url, revoked.key) },
      { name: 'a removed person', api: removed },
      { name: 'all but admin', api: await world.project.key(others), scopes: others },
      ...SCOPES.map((scope) => ({ name: scope, api: world.keys[scope], scopes: [scope] })),
      ...ROLES.map((role, at) => ({ name: `role ${role}`, api: people[at], scopes: SCOPES_OF_ROLE[role] })),
    ];
  });

  async function expectRow(route: Route, among: Party[], errorOf: (api: Api) => Promise<string>) {
    const row = await Promise.all(among.map(async ({ name, api }) => [name, verdict(await errorOf(api))]));
    expect(Object.fromEntries(row)).toEqual(
      Object.fromEntries(among.map((party) => [party.name, expected(route, party)])),
    );
  }

  const keysOnly = () => parties.filter(({ api }) => !api.headers.cookie);
  const guarded = ROUTES.filter(({ rule }) => rule !== 'public').map((route) => [route.name, route] as const);
  const namesAThing = ([, route]: readonly [string, Route]) => route.params.length > 0;

  test('every route, RPC and tool has a rule here, and the document states the same one', async () => {
    const stated = [...stage.contract.operations].map(([name, { security }]) => {
      const scopes = security.flatMap(({ apiKey }) => apiKey).join(' ');
      return [name, security.length === 0 ? 'public' : scopes || 'member'];
    });
    expect(Object.fromEntries(stated)).toEqual(
      Object.fromEntries(ROUTES.map(({ name, rule }) => [name, rule])),
    );
    expect([...RPCS.keys()].sort()).toEqual(RPC_TWINS.map(([name]) => name).sort());
    const { result } = await world.admin.ok('POST', '~/mcp', { jsonrpc: '2.0', id: 1, method: 'tools/list' });
    expect(result.tools.map(({ name }) => name)).toEqual(TOOL_TWINS.map(([name]) => name));
  });

  // An unknown id and a body that is no object get past the guard and no further, so nothing changes.
  describe('each scope and role', () => {
    test.each(guarded)('%s', (name, route) => {
      const probe = {
        params: route.params.map(() => randomUUID()),
        body: route.method === 'GET' ? undefined : '[]',
      };
      const among = name.endsWith('/sign-out') ? keysOnly() : parties;
      return expectRow(route, among, async (as) => (await route.send({ ...probe, as })).body?.error?.code);
    });

    test('the event stream, without a ticket', () => {
      const [stream, ticket] = ['stream', 'ticket'].map((end) =>
        ROUTES.find(({ path }) => path.endsWith(end))!,
      );
      return expectRow(
        ticket,
        parties,
        async (as) => (await stream.send({ as, params: [] })).body?.error.code,
      );
    });

    test.each(RPC_TWINS)('%s', (rpc, route) =>
      expectRow(route, keysOnly(), (api) => new Grpc(api).outcome(rpc)),
    );

    test.each(TOOL_TWINS)('%s', (tool, route) =>
      expectRow(route, parties, (api) => toolError(api, tool, { id: randomUUID() })),
    );
  });

  // The owner's call comes second, to show that the id was good and that the stranger changed nothing.
  describe('another project finds nothing', () => {
    test.each(guarded.filter(namesAThing))('%s', async (_name, route) => {
      const example = await route.prepare(world);
      const as = example.as.key ? stranger.admin : await stranger.reviewer();
      expect((await route.send({ ...example, as })).status).toBe(404);
      expect((await route.send(example)).body?.error).toBeFalsy();
    });

    test.each(RPC_TWINS.filter(namesAThing))('%s', async (rpc, route) => {
      const message = toMessage(rpc, membersOf(route, await route.prepare(world)));
      expect(await new Grpc(stranger.admin).outcome(rpc, message)).toMatch(/^NOT_FOUND/);
      expect(await new Grpc(world.keys[route.scopes[0]]).outcome(rpc, message)).toBe('OK');
    });

    test.each(TOOL_TWINS.filter(namesAThing))('%s', async (tool, route) => {
      const args = membersOf(route, await route.prepare(world));
      expect(await toolError(stranger.admin, tool, args)).toBe('review_not_found');
      expect(await toolError(world.keys[route.scopes[0]], tool, args)).toBeUndefined();
    });

    test('in any list, whatever id it filters by', async () => {
      const { text: log } = await world.admin.call('GET', '/audit/export');
      const ids = new Set(log.match(/(?<="stream":")[^"]+/g));
      expect(ids.size).toBeGreaterThan(SCOPES.length);
      const [run, review] = await Promise.all([world.chain(), world.approved()]);
      const filters = {
        chain_run_id: run.id,
        run_id: run.id,
        review_id: review,
        resource_id: review,
        project_id: world.project.id,
        instance_uuid: (await world.workUnit()).instance_uuid,
        attached_to_id: (await world.note()).attachments[0].target_id,
      };
      const secret = [...ids, ...Object.values(filters)];
      const strangers = [stranger.admin, await stranger.reviewer()];
      const leaks = [];
      for (const [name, route] of guarded.filter(
        ([, { method, params }]) => method === 'GET' && !params.length,
      )) {
        const offered = stage.contract.operations
          .get(name)
          .parameters.filter((other) => other.name in filters);
        for (const query of [{}, ...offered.map((other) => ({ [other.name]: filters[other.name] }))]) {
          const answers = await Promise.all(strangers.map((as) => route.send({ as, params: [], query })));
          const text = answers.map((answer) => answer.text).join();
          leaks.push(...secret.filter((id) => text.includes(id)).map((id) => `${name} shows ${id}`));
        }
      }
      expect(leaks).toEqual([]);
    });

    test('by naming it in a body', async () => {
      const [{ id: template }, review] = await Promise.all([world.template(), world.pending()]);
      const attachments = [{ target_kind: 'review', target_id: review }];
      const member = await stranger.reviewer();
      expect([
        await stranger.admin.refusal('POST', '/reviews', { template, payload: {} }),
        await stranger.admin.refusal('POST', '/notes', { body: 'Mine', attachments }),
        await member.refusal('POST', '/auth/project', { project_id: world.project.id }),
        await stranger.admin.refusal('POST', '/projects', { name: 'Mine' }),
      ]).toEqual([
        '400 template_not_found',
        '404 review_not_found',
        '404 project_not_found',
        '403 operator_required',
      ]);
    });
  });
}
