import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { Database } from '@countersign/event-store';
import { createDatabase, freePort, startNats, startPostgres, temporaryFolder } from '@countersign/testing';
import type { TestServer } from '@countersign/testing';
import { Api, Deployment, EMAIL, eventually, openStream, receiver, Server } from '../support/index.js';
import type { TestProject } from '../support/index.js';
import { countersign } from './command.js';
import { startPgBouncer } from './pgbouncer.js';

const newKey = () => randomBytes(32).toString('base64');
const statusOf = async ({ url }, path) => (await fetch(url + path)).status;

async function roundTrip({ agent, reviewer }: Pick<TestProject, 'agent' | 'reviewer'>) {
  const hook = await receiver();
  const { id } = await agent.submit({ callback_url: hook.url });
  await reviewer.decide(id);
  expect((await hook.got()).body).toMatchObject({ review_id: id, decision: 'approved' });
}

describe('as services behind PgBouncer in transaction mode', () => {
  let bouncer, direct: string, deployment: Deployment, database: Database;
  beforeAll(async () => {
    bouncer = await startPgBouncer((direct = await createDatabase()));
    database = Database.connect(direct);
    const services = ['review-api', 'review-api', 'delivery-worker'] as const;
    deployment = await new Deployment('services', {
      services: [...services],
      env: { DATABASE_URL: bouncer.url },
    }).start();
  });
  afterAll(async () => {
    await Promise.all([deployment.stop(), database.close()]);
    bouncer.stop();
  });

  test('they start together and deliver decisions without a warning', async () => {
    const project = await deployment.project();
    await Promise.all(Array.from({ length: 20 }, () => roundTrip(project)));
    expect(deployment.output).not.toMatch(/"level":"(warn|error)"|Warning/);
  });

  test('a parked stream is listed, and replayed once its cause is gone', async () => {
    const { agent, reviewer } = await deployment.project();
    const hook = await receiver();
    const { id } = await agent.submit({ callback_url: hook.url });
    await database.query(`alter table deliveries add constraint broken check (review_id <> '${id}')`);
    await reviewer.decide(id);
    await eventually(async () => expect(await database.query('select from parked_streams')).toHaveLength(1));
    await roundTrip({ agent, reviewer });

    const parked = (...args) => countersign(deployment.env, 'parked', ...args);
    expect((await parked('list')).output).toMatch(
      new RegExp(`^${id}  delivery-worker  review.decided at position \\d+\n.*"broken"`),
    );
    expect(await parked('replay')).toMatchObject({ code: 1, output: expect.stringContaining('--all') });
    await database.query('alter table deliveries drop constraint broken');
    expect((await parked('replay', id)).code).toBe(0);
    expect((await hook.got()).body.review_id).toBe(id);
    expect(await parked('replay', id)).toMatchObject({
      code: 1,
      output: expect.stringContaining('is not parked'),
    });
  });

  test.each<[string, () => object, RegExp]>([
    [
      'a wrong password',
      () => ({ DATABASE_URL: bouncer.url.replace('right', 'wrong') }),
      /authentication failed.*DATABASE_URL/,
    ],
    [
      'an unknown user',
      () => ({ DATABASE_URL: direct.replace('postgres@', 'nobody@') }),
      /"nobody" does not exist.*DATABASE_URL/,
    ],
    ['a missing database', () => ({ DATABASE_URL: `${direct}_not` }), /_not" does not exist.*DATABASE_URL/],
    [
      'a wrong master key',
      () => ({ COUNTERSIGN_MASTER_KEY: newKey() }),
      /COUNTERSIGN_MASTER_KEY is not the master key/,
    ],
    ['a port in use', () => ({ PORT: `${deployment.servers[0].port}` }), /already in use.*set PORT/],
  ])('%s ends the start with one clear line', async (_, change, message) => {
    const { code, output } = await countersign(
      { ...deployment.env, PORT: `${await freePort()}`, ...change() },
      'start',
      'delivery-worker',
    );
    expect({ code, lines: output.trim().split('\n') }).toEqual({
      code: 1,
      lines: [expect.stringMatching(message)],
    });
  });

  test('on SIGTERM a gateway finishes its requests, ends its streams and gives up its lease', async () => {
    const { agent } = await deployment.project();
    const [leaving, staying] = deployment.running('review-api');
    const stream = await openStream(agent);
    const headers = {
      authorization: `Bearer ${agent.key}`,
      'content-type': 'application/json',
      expect: '100-continue',
    };
    const inFlight = request(`${leaving.url}/api/v1/reviews`, {
      method: 'POST',
      headers,
      agent: new Agent({ keepAlive: true }),
    });
    await once(inFlight, 'continue');

    const exited = leaving.stop('SIGTERM');
    await eventually(() => expect(stream.ended).toBe(true));
    const [response] = await once(inFlight.end(JSON.stringify({ payload: EMAIL })), 'response');
    expect(response.resume().statusCode).toBe(201);
    expect(await exited).toBe(0);

    const resumed = await openStream(agent.at(staying.url), { lastEventId: stream.frames.at(-1).id });
    await resumed.got('review.created');
    expect(await staying.stop('SIGTERM')).toBe(0);
    expect(await database.query(`select from leases where name = 'relay'`)).toEqual([]);
    await leaving.start();
  });

  test('on SIGTERM a worker finishes the attempt in hand, so it is not sent again', async () => {
    const { agent, reviewer } = await deployment.project();
    const [worker] = deployment.running('delivery-worker');
    const hook = await receiver();
    const reached = new Promise((resolve) => (hook.respond = resolve));
    const { id } = await agent.submit({ callback_url: hook.url });
    await reviewer.decide(id);
    const response = await reached;
    const exited = worker.stop('SIGTERM');
    await eventually(async () => expect(await statusOf(worker, '/readyz')).toBe(503));
    response.end();
    expect(await exited).toBe(0);
    expect(await database.query('select status from deliveries where review_id = $1', [id])).toEqual([
      { status: 'delivered' },
    ]);
  });
});

describe('when dependencies come and go', () => {
  let postgres: TestServer, nats: TestServer;
  const servers: Server[] = [];
  beforeAll(async () => void ([postgres, nats] = await Promise.all([startPostgres(), startNats()])));
  afterAll(async () => {
    await Promise.all(servers.map((server) => server.stop()));
    await Promise.all([postgres.stop(), nats.stop()]);
  });

  test('services wait for PostgreSQL, work without NATS, and answer 503 while PostgreSQL is away', async () => {
    await Promise.all([postgres.crash(), nats.crash()]);
    const env = {
      DATABASE_URL: postgres.url,
      NATS_URL: nats.url,
      COUNTERSIGN_MASTER_KEY: newKey(),
      COUNTERSIGN_ADMIN_KEY: newKey(),
      COUNTERSIGN_CALLBACK_ALLOW: '127.0.0.1',
    };
    for (const name of ['review-api', 'delivery-worker'])
      servers.push(new Server(name, await freePort(), env, { offset: 0 }));
    const started = Promise.all(servers.map((server) => server.start()));
    const probes = () =>
      Promise.all(servers.flatMap((server) => [statusOf(server, '/healthz'), statusOf(server, '/readyz')]));
    await eventually(async () => expect(await probes()).toEqual([200, 503, 200, 503]));

    await postgres.restart();
    await started;
    expect(await probes()).toEqual([200, 200, 200, 200]);
    const reviewer = new Api(servers[0].url, env.COUNTERSIGN_ADMIN_KEY);
    const agent = new Api(
      servers[0].url,
      (await reviewer.ok('POST', '/settings/api-keys', { name: 'agent' })).key,
    );
    await roundTrip({ agent, reviewer });

    await nats.restart();
    await eventually(async () => expect(await agent.deliveries('status=delivered')).toHaveLength(1));

    await postgres.crash();
    for (const refused of [
      await agent.call('POST', '/reviews', { payload: EMAIL }),
      await agent.call('GET', '/reviews'),
    ])
      expect([refused.status, refused.headers.get('retry-after')]).toEqual([503, '1']);
    expect(await probes()).toEqual([200, 503, 200, 503]);
    await postgres.restart();
    await roundTrip({ agent, reviewer });
    expect(servers.map(({ output }) => output).join()).not.toContain('"level":"error"');
  });

  test('in one process, a taken port does not cost the first credentials, and a second process is refused', async () => {
    const env = { COUNTERSIGN_DATA_DIR: temporaryFolder() };
    const { port } = new URL((await receiver()).url);
    expect(await countersign({ ...env, PORT: port }, 'start')).toMatchObject({
      code: 1,
      output: expect.stringContaining('already in use'),
    });

    const server = new Server(undefined, await freePort(), env, { offset: 0 });
    servers.push(server);
    await server.start();
    expect(server.output).toContain('Administrator key');
    expect(await countersign({ ...env, PORT: `${server.port}` }, 'start')).toMatchObject({
      code: 1,
      output: expect.stringContaining('is in use by another Countersign process'),
    });
    expect(await server.stop('SIGTERM')).toBe(0);
    expect(server.output).not.toContain('"level"');
  });
});
