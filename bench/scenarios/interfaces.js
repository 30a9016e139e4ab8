import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { Countersign } from '@countersign/sdk';
import { temporaryFolder } from '@countersign/testing';
import { credentials, loadPackageDefinition, Metadata } from '@grpc/grpc-js';
import { loadSync } from '@grpc/proto-loader';
import { measure } from '../rig/measure.js';
import { countersign } from '../rig/program.js';
import { bySize } from './ratios.js';

const fromRoot = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const template = 'email-review';

/** The same three measures for each interface. `wait` gives whether the request was authorized. */
function everyInterface(bench, system, { create, get, decide, wait }, more = () => ({})) {
  return bySize(bench, system, async (email) => {
    const known = await create(email());
    const roundTrip = async () => {
      const id = await create(email());
      const [authorized] = await Promise.all([wait(id), decide(id)]);
      assert.equal(authorized, true);
    };
    return {
      create: { run: () => create(email()) },
      get: { run: () => get(known) },
      'round trip': { run: roundTrip },
      ...more(email),
    };
  });
}

export async function rest(bench) {
  const system = await bench.rig.services();
  const { agent, reviewer, hook } = system;
  const calls = {
    create: (payload) => agent.create(payload),
    get: (id) => agent.bytes('GET', `reviews/${id}`),
    decide: (id) => reviewer.decide(id),
    wait: async (id) => (await agent.get(`reviews/${id}/wait`)).authorized,
  };
  await everyInterface(bench, system, calls, (email) => ({
    'edit and webhook': {
      run: async () => {
        const id = await agent.create(email(), { callback_url: hook.url });
        const answer = { decision: 'approved', edited_payload: { body: email().body } };
        await hook.after(id, () => reviewer.decide(id, answer));
      },
    },
    'revise and redeem': {
      run: async () => {
        const id = await agent.create(email());
        await reviewer.bytes('POST', `reviews/${id}/retry`, { feedback: 'Shorter, please.' });
        await agent.bytes('PUT', `reviews/${id}`, { payload: email(), version: 1 });
        await reviewer.decide(id);
        await agent.bytes('POST', `reviews/${id}/redeem`);
      },
    },
    'page of 10': { run: () => agent.bytes('GET', 'reviews?limit=10') },
  }));
}

export async function v1(bench) {
  const system = await bench.rig.services();
  const { agent, reviewer, hook } = system;
  const request = (output) => ({ title: output.subject, output, callback: { url: hook.url } });
  await everyInterface(bench, system, {
    create: async (output) => (await agent.post('/v1/reviews', request(output))).review_id,
    get: (id) => agent.bytes('GET', `/v1/reviews/${id}`),
    decide: () => undefined,
    // This dialect cannot wait: its round trip ends when the callback arrives.
    wait: async (id) => (await hook.after(id, () => reviewer.decide(id)), true),
  });
}

export async function grpc(bench) {
  const system = await bench.rig.services();
  const definition = loadSync(fromRoot('libs/contracts/proto/countersign/v1/reviews.proto'), {
    keepCase: true,
  });
  const { ReviewService } = loadPackageDefinition(definition).countersign.v1;
  const client = new ReviewService(`127.0.0.1:${system.env.GRPC_PORT}`, credentials.createInsecure());
  const as = ({ key }) => {
    const metadata = Metadata.fromHttp2Headers({ authorization: `Bearer ${key}` });
    return async (method, request) =>
      (await promisify(client[method]).call(client, request, metadata, { deadline: Date.now() + 60_000 }))
        .review;
  };
  const [agent, reviewer] = [as(system.agent), as(system.reviewer)];
  await everyInterface(bench, system, {
    create: async (payload) =>
      (await agent('CreateReview', { template, payload_json: JSON.stringify(payload) })).id,
    get: (id) => agent('GetReview', { id }),
    decide: (id) => reviewer('DecideReview', { id, decision: 'DECISION_APPROVED' }),
    wait: async (id) => (await agent('WaitReview', { id })).authorized,
  });
  client.close();
}

export async function sdk(bench) {
  const system = await bench.rig.services();
  const [agent, reviewer] = [system.agent, system.reviewer].map(
    ({ url, key }) => new Countersign({ url, apiKey: key, retrySeconds: 0 }),
  );
  await everyInterface(bench, system, {
    create: async (payload) => (await agent.reviews.create({ template, payload })).id,
    get: (id) => agent.reviews.get(id),
    decide: (id) => reviewer.reviews.decide(id, { decision: 'approved' }),
    wait: async (id) => (await agent.wait(id, { signal: AbortSignal.timeout(60_000) })).authorized,
  });
}

export async function mcp(bench) {
  const system = await bench.rig.services();
  const headers = { accept: 'application/json, text/event-stream' };
  const tool = async (name, input) => {
    const message = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: input } };
    const { result } = await system.agent.post('/mcp', message, { headers });
    assert.ok(!result.isError, result.content[0].text);
    return JSON.parse(result.content[0].text);
  };
  await everyInterface(bench, system, {
    create: async (payload) => (await tool('request_review', { template, payload })).review_id,
    get: (review_id) => tool('get_review', { review_id }),
    // No tool decides.
    decide: (id) => system.reviewer.decide(id),
    wait: async (review_id) => (await tool('wait_for_review', { review_id })).authorized,
  });
}

export async function commandLine(bench) {
  const system = await bench.rig.services();
  const as =
    ({ url, key }) =>
    (...args) =>
      countersign({ COUNTERSIGN_URL: url, COUNTERSIGN_API_KEY: key }, ...args);
  const [admin, agent, reviewer] = [system.admin, system.agent, system.reviewer].map(as);
  const file = join(temporaryFolder(), 'payload.json');
  await everyInterface({ ...bench, clients: 1 }, system, {
    create: async (payload) => {
      writeFileSync(file, JSON.stringify(payload));
      return (await agent('ask', 'Send?', '--template', template, '--payload', `@${file}`)).trim();
    },
    get: (id) => agent('reviews', 'get', id, '--json'),
    decide: (id) => reviewer('reviews', 'approve', id),
    wait: async (id) => JSON.parse(await agent('reviews', 'wait', id, '--json')).authorized,
  });
  for (const [name, ...args] of [
    ['--help'],
    ['templates apply', fromRoot('examples/templates/deploy.yaml')],
    ['workflow check', fromRoot('examples/workflows/escalating-release.workflow')],
  ]) {
    bench.report(
      name,
      await measure(system, { run: () => admin(...name.split(' '), ...args) }, bench.seconds),
    );
  }
}
