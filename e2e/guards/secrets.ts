import { createHash, randomBytes } from 'node:crypto';
import { connect } from 'nats';
import type { NatsConnection } from 'nats';
import { sql } from '../audit/support.js';
import { Grpc } from '../edges/grpc-client.js';
import { accept, newEmail, signIn, visitor } from '../people/support.js';
import { Api, EMAIL, eventually, Receiver } from '../support/index.js';
import { callTool } from './routes.js';
import { World } from './world.js';
import type { Stage } from './world.js';

const fresh = () => randomBytes(20).toString('hex');

/** As text, hex and base64. Base64 has three forms, by where in a longer text the secret starts. */
function formsOf(secret: string) {
  const bytes = Buffer.from(secret);
  const base64 = [0, 1, 2].map((skip) => bytes.subarray(skip).toString('base64').slice(0, -4));
  return [secret, encodeURIComponent(secret), bytes.toString('hex'), ...base64];
}

export function secretsSuite(stage: Stage, collector: Receiver) {
  const secrets: Record<string, string> = {};
  const places: Record<string, string> = {};
  let world: World, broker: NatsConnection;
  afterAll(() => broker.close());

  beforeAll(async () => {
    const { deployment } = stage;
    broker = await connect({ servers: deployment.nats!.url });
    const heard: string[] = [];
    // Every subject: the log, and the services' questions and answers.
    broker.subscribe('>', {
      callback: (_error, { subject, headers, data }) =>
        heard.push(`${subject} ${headers} ${Buffer.from(data)}`),
    });
    await broker.flush();

    world = await World.create(stage);
    Object.assign(secrets, await plant(world), {
      'master key': deployment.env.COUNTERSIGN_MASTER_KEY,
      'first administrator’s key': deployment.adminKey,
    });

    const download = async (path: string) => (await world.admin.call('GET', path)).text;
    places.export = await download('/audit/export?content=true');
    places.csv = await download('/audit/events.csv');
    places.search = await download('/audit?limit=100');
    const [{ text }] = await sql(
      deployment.env.DATABASE_URL,
      `select string_agg(query_to_xml(format('select t::text from %I.%I t', schemaname, tablename), false, false, '')::text, '') as text
       from pg_tables where schemaname not in ('pg_catalog', 'information_schema')`,
    );
    places.database = text;
    places.traces = await eventually(() => {
      const traces = collector.requests.map((request) => request.text).join();
      for (const part of [
        '/api/v1/audit"',
        '/links/:token/decide',
        'delivery-worker',
        'chain-orchestrator',
        'decision-engine',
      ])
        expect(traces.includes(part) || part).toBe(true);
      return traces;
    });
    places.logs = deployment.output;
    await broker.flush();
    places.broker = heard.join('\n');
  });

  const leaksIn = (text: string) =>
    Object.keys(secrets).filter((name) => formsOf(secrets[name]).some((form) => text.includes(form)));

  test.each(['database', 'broker', 'logs', 'traces', 'export', 'csv', 'search'])(
    'none is in the %s',
    (place) => {
      // Each place does hold this project's traffic, so an empty one cannot pass.
      expect(places[place].includes(place === 'logs' ? 'is ready' : world.project.id)).toBe(true);
      expect(leaksIn(places[place])).toEqual([]);
    },
  );

  test('the search does find a payload, which is no secret, and would find each one inside base64', () => {
    for (const text of [places.database, places.export])
      expect(formsOf(EMAIL.body).some((form) => text.includes(form))).toBe(true);
    for (const [name, secret] of Object.entries(secrets))
      expect(leaksIn(Buffer.from(`{"a":"${secret}"}`).toString('base64'))).toContain(name);
  });
}

/** Uses each kind of secret, rightly and wrongly, and gives them by name. */
async function plant(world: World) {
  const { admin, agent, reviewer, secret, agentSecret } = world.project;
  const traceparent = `00-${fresh().slice(0, 32)}-${fresh().slice(0, 16)}-01`;
  const traced = <T extends Api>(api: T) => Object.assign(api, { headers: { ...api.headers, traceparent } });
  [admin, agent, reviewer, ...Object.values(world.keys)].forEach(traced);
  const outsider = traced(visitor(admin.url));
  const [
    password,
    wrongPassword,
    wrongKey,
    callback,
    refusedCallback,
    fixedHeader,
    subscription,
    slack,
    workflowUrl,
  ] = Array.from({ length: 9 }, fresh);

  // A receiver that fails and repeats what it was sent, as error pages do.
  const hook = await new Receiver().start();
  hook.respond = (response, request) => response.writeHead(500).end(JSON.stringify(request));
  await admin.ok('PUT', '/settings/project', { slack_webhook_url: `${hook.url}/${slack}` });
  await admin.ok('POST', '/webhooks/subscriptions', {
    url: `${hook.url}?key=${subscription}`,
    events: ['*'],
  });
  const rotated = await admin.ok('POST', '/settings/hmac-secret/rotate');

  const callback_url = `${hook.url}?key=${callback}`;
  const v1 = {
    title: 'Send?',
    callback: { url: callback_url, auth_header: 'x-key', auth_value: fixedHeader },
  };
  const reviews = [
    (await agent.submit({ callback_url, idempotency_key: 'once' })).id,
    (await agent.ok('POST', '~/v1/reviews', v1)).review_id,
    (await new Grpc(agent).rest('CreateReview', { payload: {}, callback_url })).id,
  ];
  await callTool(agent, 'request_review', { payload: {}, callback_url });
  await Promise.all(reviews.map((id) => reviewer.decide(id)));
  await agent.call('POST', '/reviews', { payload: {}, callback_url: `ftp://127.0.0.1/${refusedCallback}` });
  await traced(new Api(admin.url, wrongKey)).call('GET', '/reviews');
  const { ticket } = await agent.ok('POST', '/events/ticket');
  await (
    await fetch(`${admin.url}/api/v1/events/stream?ticket=${ticket}`, { headers: { traceparent } })
  ).body!.cancel();

  const { link, email } = await world.invitation();
  await accept(admin.url, link, password);
  await outsider.call('POST', '/auth/sign-in', { email, password: wrongPassword });
  const session = traced(await signIn(admin.url, email, password));
  await session.ok('GET', '/reviews');

  const { token, code } = await world.codedLink();
  const pass = (await outsider.call('POST', `/links/${token}/verify`, { code })).headers
    .getSetCookie()[0]
    .split(';')[0];
  await outsider.call('POST', `/links/${token}/decide`, { decision: 'approved' }, { cookie: pass });
  const signer = newEmail('signer');
  const steps = [
    { id: 'sign', template: 'email-review', assignee: { kind: 'external_token', email: signer } },
  ];
  await admin.ok('POST', '/chain-runs', { definition: { steps }, initial_payload: {}, callback_url });
  const chainLink = /\/r\/(\S+)/.exec((await world.stage.mail.got(signer)).text!)![1];

  const unit = await world.workUnit();
  const input = { ...world.runInput, url: `${hook.url}?key=${workflowUrl}` };
  const failing = await admin.ok('POST', `/workflows/${await world.workflow()}/runs`, {
    input,
    idempotency_key: 'once',
  });
  const attempted = async (query: string) =>
    expect((await admin.deliveries(query)).some(({ attempts }) => attempts > 0)).toBe(true);
  await eventually(() =>
    Promise.all(
      [...reviews.map((id) => `review_id=${id}`), `run_id=${failing.instance_uuid}`].map(attempted),
    ),
  );
  await eventually(() => expect(hook.requests.some(({ path }) => path.endsWith(slack))).toBe(true));
  hook.answerWith(200);

  const roundToken = (url: URL) => url.searchParams.get('token')!;
  return {
    'API key': agent.key!,
    'administrator’s key': admin.key!,
    'mistyped key': wrongKey,
    password,
    'mistyped password': wrongPassword,
    invitation: new URL(link).hash.slice(1),
    'session cookie': session.cookie.split('=')[1],
    'stream ticket': ticket,
    'webhook secret': secret.slice('whsec_'.length),
    'rotated webhook secret': rotated.secret.slice('whsec_'.length),
    'callback signing secret': agentSecret,
    'callback URL': callback,
    'refused callback URL': refusedCallback,
    'fixed header': fixedHeader,
    'subscription URL': subscription,
    'Slack URL': slack,
    'link token': token,
    'chain signer’s link token': chainLink,
    'signer’s cookie': pass.split('=')[1],
    passphrase: world.passphrase,
    'passphrase’s fingerprint': createHash('sha256').update(world.passphrase).digest('hex'),
    'workflow URL': workflowUrl,
    'round token': roundToken(await world.round(unit.instance_uuid, 2)),
    'echoed round token': roundToken(
      new URL(hook.requests.find(({ body }) => body.instance_uuid)!.body.callback_url),
    ),
  };
}
