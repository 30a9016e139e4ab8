import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { freePort } from '@countersign/testing';
import { parse } from 'yaml';
import {
  Api,
  Deployment,
  EMAIL,
  eventually,
  openStream,
  Receiver,
  receiver,
  Server,
} from '../support/index.js';

const PRIVATE = 'a-private-word';
const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');
const namesIn = (text) => [...new Set(text.match(/countersign_\w+/g))].sort();

const collector = new Receiver();
let deployment: Deployment;
let metricsPorts: number[];

beforeAll(async () => {
  await collector.start();
  collector.answerWith(200, {}, '{}');
  metricsPorts = [await freePort(), await freePort()];
  deployment = await new Deployment('services', {
    services: ['review-api'],
    env: {
      METRICS_PORT: `${metricsPorts[0]}`,
      OTEL_EXPORTER_OTLP_ENDPOINT: new URL(collector.url).origin,
      OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
      OTEL_BSP_SCHEDULE_DELAY: '100',
    },
  }).start();
  const env = { ...deployment.env, METRICS_PORT: `${metricsPorts[1]}` };
  deployment.servers.push(new Server('delivery-worker', await freePort(), env, { offset: 0 }));
  await deployment.servers[1].start();
});
afterAll(async () => {
  await deployment.stop();
  collector.stop();
});

const spans = () =>
  collector.requests
    .flatMap(({ body }) => body.resourceSpans)
    .flatMap(({ resource, scopeSpans }) => {
      const service = resource.attributes.find(({ key }) => key === 'service.name').value.stringValue;
      return scopeSpans.flatMap((scope) => scope.spans).map((span) => ({ ...span, service }));
    });

/** A client that starts its own trace, and the way from that trace's root down to a span. */
function tracing({ url, key }: Api) {
  const [traceId, root] = [16, 8].map((bytes) => randomBytes(bytes).toString('hex'));
  const own = () => spans().filter((span) => span.traceId === traceId);
  const pathTo = (spanId) => {
    if (spanId === root) return [];
    const { service, name, parentSpanId } = own().find((span) => span.spanId === spanId);
    return [...pathTo(parentSpanId), `${service}: ${name}`];
  };
  const paths = () => own().map(({ spanId }) => pathTo(spanId));
  return { api: new Api(url, key, { traceparent: `00-${traceId}-${root}-01` }), pathTo, paths };
}

const scrape = async () =>
  (
    await Promise.all(
      metricsPorts.map(async (port) => (await fetch(`http://127.0.0.1:${port}/metrics`)).text()),
    )
  ).join('\n');

test('one trace runs from a decision’s request to its webhook, retries included', async () => {
  const { agent, reviewer } = await deployment.project();
  const hook = await receiver();
  hook.respond = (response) => response.writeHead(hook.requests.length === 1 ? 500 : 200).end();
  const { id } = await agent.submit({ callback_url: hook.url });
  const { api, pathTo, paths } = tracing(reviewer);
  await api.decide(id);
  await hook.got(undefined, 2);

  const committed = ['review-api: POST /api/v1/reviews/:id/decide', 'review-api: append review.decided'];
  const worker = (...names) => names.map((name) => `delivery-worker: ${name}`);
  const requested = [...committed, ...worker('process review.decided', 'append delivery.requested')];
  await eventually(() => {
    expect(hook.requests.map(({ headers }) => pathTo(headers.traceparent.split('-')[2]))).toEqual([
      [...requested, ...worker('timer delivery', 'send review.decided')],
      [
        ...requested,
        ...worker(
          'timer delivery',
          'append delivery.attempt_failed',
          'timer delivery',
          'send review.decided',
        ),
      ],
    ]);
    expect(paths()).toContainEqual([...committed, 'review-api: publish log']);
  });
});

test('a trace follows a question to another service', async () => {
  const { api, paths } = tracing((await deployment.project()).agent);
  await api.deliveries('');
  await eventually(() =>
    expect(paths()).toContainEqual([
      'review-api: GET /api/v1/webhooks/deliveries',
      expect.stringMatching(/^review-api: ask /),
      expect.stringMatching(/^delivery-worker: answer /),
    ]),
  );
});

test('no URL, key, ticket or content reaches a span, a metric or a log', async () => {
  const { agent, reviewer, secret } = await deployment.project();
  const hook = await receiver();
  hook.answerWith(400, {}, PRIVATE);
  (await openStream(agent, { query: `note=${PRIVATE}` })).close();
  for (const path of [`~/${PRIVATE}`, `~/r/${PRIVATE}`, `/reviews/${PRIVATE}?x=${PRIVATE}`])
    await agent.call('GET', path);
  const { id } = await agent.submit({
    payload: { ...EMAIL, body: PRIVATE },
    callback_url: `${hook.url}/${PRIVATE}`,
  });
  const { api, paths } = tracing(reviewer);
  await api.decide(id, 'rejected', { feedback: PRIVATE });
  await eventually(() => expect(paths().flat()).toContain('delivery-worker: append delivery.attempt_failed'));

  const everything =
    JSON.stringify(collector.requests.map(({ body }) => body)) + (await scrape()) + deployment.output;
  for (const word of [PRIVATE, hook.url, agent.key, secret, 'ticket='])
    expect(everything).not.toContain(word);
});

test('the alerts, the dashboard and the docs name only metrics that exist, and the docs name them all', async () => {
  const { agent, reviewer } = await deployment.project();
  const hook = await receiver();
  await agent.submit({ timeout: { seconds: 3600 } });
  await reviewer.decide((await agent.submit({ callback_url: hook.url })).id);
  await eventually(async () => {
    const lines = (await scrape()).split('\n');
    const series = namesIn(lines.filter((line) => !line.startsWith('#')).join());
    const used = namesIn(read('deploy/monitoring/alerts.yaml') + read('deploy/monitoring/dashboard.json'));
    expect(used.filter((name) => !series.includes(name))).toEqual([]);
    expect(namesIn(read('docs/observability.md'))).toEqual(
      namesIn(lines.filter((line) => line.startsWith('# TYPE')).join()),
    );
  });
  for (const { alert } of parse(read('deploy/monitoring/alerts.yaml')).groups[0].rules)
    expect(read('docs/runbook.md')).toContain(`### ${alert}\n`);
  expect((await agent.call('GET', '~/metrics')).text).not.toContain('countersign_');
});

test('the gateway shows the backlog of a worker that is down', async () => {
  const { agent, reviewer } = await deployment.project();
  const hook = await receiver();
  hook.respond = () => undefined;
  const [waiting, first, second] = await Promise.all(
    [0, 1, 2].map(() => agent.submit({ callback_url: hook.url })),
  );
  await reviewer.decide(first.id);
  await hook.got();
  await deployment.servers[1].stop();
  metricsPorts.pop();
  await reviewer.decide(second.id);
  await deployment.advance(1000);

  const text = await scrape();
  const value = (series) => Number(text.split(`\ncountersign_${series} `)[1]?.split('\n')[0]);
  expect(value('consumer_lag_events{consumer="delivery-worker"}')).toBeGreaterThan(0);
  for (const age of [
    'oldest_undelivered_seconds',
    'oldest_pending_review_seconds',
    'timer_overdue_seconds{kind="delivery"}',
  ]) {
    expect(value(age)).toBeGreaterThan(999);
    expect(value(age)).toBeLessThan(1600);
  }
  await reviewer.decide(waiting.id);
  expect(await scrape()).toContain(`\ncountersign_reviews_pending ${value('reviews_pending') - 1}\n`);
});
