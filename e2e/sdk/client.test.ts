import { inspect } from 'node:util';
import { Countersign, ExactJson, SignatureError, verifyCallback, verifyWebhook } from '@countersign/sdk';
import { freePort } from '@countersign/testing';
import { deployed, EMAIL, eventually, receiver } from '../support/index.js';
import { losingResponses } from './flaky-proxy.js';

const deployment = deployed('one process');
const REQUEST = { template: 'email-review', payload: EMAIL };
const clientOf = ({ url, key }, options = {}) => new Countersign({ url, apiKey: key, ...options });

let project, agent, reviewer, admin;
beforeEach(async () => {
  project = await deployment.project();
  [agent, reviewer, admin] = [project.agent, project.reviewer, project.admin].map((api) => clientOf(api));
});

/** Starts `review()`, and gives its id as soon as it has one. */
const ask = (request = {}, options = {}, client = agent) =>
  new Promise((resolve, reject) => {
    const onCreated = ({ id }) => resolve({ id, outcome });
    const outcome = client.review({ ...REQUEST, ...request }, { ...options, onCreated });
    outcome.catch(reject);
  });

describe('review()', () => {
  test('an approval gives the edited value', async () => {
    const { id, outcome } = await ask();
    await reviewer.reviews.decide(id, { decision: 'approved', edited_payload: { subject: 'Better' } });
    expect(await outcome).toMatchObject({
      status: 'approved',
      authorized: true,
      value: { ...EMAIL, subject: 'Better' },
      digest: (await project.agent.review(id)).approved_digest,
    });
  });

  test('a rejection holds the feedback and none of the content', async () => {
    const { id, outcome } = await ask();
    await reviewer.reviews.decide(id, { decision: 'rejected', feedback: 'No.' });
    expect(await outcome).toMatchObject({ status: 'rejected', authorized: false, feedback: 'No.' });
    expect(JSON.stringify(await outcome)).not.toContain(EMAIL.body);
  });

  test('a cancelled or timed-out request is expired, with the reason', async () => {
    const [cancelled, late] = [await ask(), await ask({ timeout: { seconds: 1 } })];
    await agent.reviews.cancel(cancelled.id);
    expect(await cancelled.outcome).toMatchObject({ status: 'expired', reason: 'cancelled' });
    expect(await late.outcome).toMatchObject({ status: 'expired', reason: 'timeout' });
  });

  test('a request for changes is returned, or revised when there is a way to', async () => {
    const { id, outcome } = await ask();
    await reviewer.reviews.requestChanges(id, { feedback: 'Shorter' });
    expect(await outcome).toMatchObject({ status: 'changes_requested', feedback: 'Shorter' });

    const revised = agent.wait(id, { revise: ({ payload, feedback }) => ({ ...payload, body: feedback }) });
    await eventually(() => reviewer.reviews.decide(id, { decision: 'approved', version: 2 }));
    expect((await revised).value).toEqual({ ...EMAIL, body: 'Shorter' });
  });

  test('an abort ends the wait with its reason and leaves the review open', async () => {
    const controller = new AbortController();
    const { id, outcome } = await ask({}, { signal: controller.signal });
    controller.abort('enough');
    await expect(outcome).rejects.toBe('enough');
    expect((await agent.reviews.get(id)).status).toBe('pending');
  });

  test('numbers that a double cannot hold make the round trip', async () => {
    const payload = { account: 2n ** 64n + 1n, rate: new ExactJson('0.10000000000000000001'), n: 1.5 };
    const { id, outcome } = await ask({ template: undefined, payload });
    await reviewer.reviews.decide(id, { decision: 'approved' });
    expect((await outcome).value).toEqual(payload);
    expect((await project.agent.call('GET', `/reviews/${id}`)).text).toContain(
      '{"account":18446744073709551617,"rate":0.10000000000000000001,"n":1.5}',
    );
  });

  test('a wait and an event stream outlast a crash, however short retrySeconds is', async () => {
    const impatient = clientOf(project.agent, { retrySeconds: 0 });
    const events = impatient.events();
    expect((await events.next()).value.type).toBe('open');
    const { id, outcome } = await ask({}, {}, impatient);
    await deployment.crash();
    await reviewer.reviews.decide(id, { decision: 'approved' });
    expect((await outcome).status).toBe('approved');
    const seen = [(await events.next()).value, (await events.next()).value];
    await events.return();
    expect(seen).toMatchObject([
      { type: 'review.created', review_id: id },
      { type: 'review.decided', review_id: id, authorized: true },
    ]);
  });
});

describe('a lost response', () => {
  test('does not repeat a create, a resubmission or a redemption', async () => {
    const proxy = await losingResponses(deployment.url, /POST .*reviews$/, /PUT/, /redeem/);
    const client = clientOf(project.agent.at(proxy.url));
    const { id } = await client.reviews.create(REQUEST);
    await reviewer.reviews.requestChanges(id, { feedback: 'Again' });
    expect((await client.reviews.resubmit(id, { payload: EMAIL, version: 1 })).current_version).toBe(2);
    await expect(client.reviews.resubmit(id, { payload: { body: 'x' }, version: 1 })).rejects.toMatchObject({
      code: 'not_awaiting_changes',
    });
    await reviewer.reviews.decide(id, { decision: 'approved' });
    expect((await client.reviews.redeem(id)).redeemed_at).not.toBeNull();
    await expect(client.reviews.redeem(id)).rejects.toMatchObject({ status: 409, code: 'already_redeemed' });
    expect((await agent.reviews.list()).total).toBe(1);
    expect(proxy.seen.filter((line) => line === 'POST /api/v1/reviews')).toHaveLength(2);
  });

  test('is an error when the call is not safe to repeat', async () => {
    const proxy = await losingResponses(deployment.url, /POST/);
    await expect(clientOf(project.admin.at(proxy.url)).keys.create({ name: 'once' })).rejects.toMatchObject({
      code: 'connection_failed',
    });
    expect(proxy.seen).toHaveLength(1);
  });
});

describe('errors', () => {
  test('a refusal carries the server’s code and parameter', async () => {
    await expect(agent.review({ ...REQUEST, template: 'nope' })).rejects.toMatchObject({
      name: 'CountersignError',
      status: 400,
      code: 'template_not_found',
      param: 'template',
    });
    await expect(clientOf({ url: deployment.url, key: 'wrong' }).events().next()).rejects.toMatchObject({
      status: 401,
    });
  });

  test('a server that is absent, or is not Countersign, is named', async () => {
    const url = `http://127.0.0.1:${await freePort()}`;
    await expect(clientOf({ url, key: 'k' }, { retrySeconds: 0 }).wait('id')).rejects.toThrow(
      `Could not reach Countersign at ${url}`,
    );
    const other = await receiver();
    other.answerWith(302, { location: '/login' });
    await expect(clientOf({ url: other.url, key: 'k' }).review(REQUEST)).rejects.toThrow(
      'redirect to /login',
    );
    other.answerWith(200, {}, '<html>');
    await expect(clientOf({ url: other.url, key: 'k' }).review(REQUEST)).rejects.toMatchObject({
      code: 'unexpected_response',
    });
  });

  test('an id stays one path segment, and the key is never printed', async () => {
    await expect(agent.reviews.get('../templates')).rejects.toMatchObject({ code: 'review_not_found' });
    await expect(agent.wait('')).rejects.toThrow('Expected an id');
    expect(inspect(agent, { depth: 9 })).not.toContain(project.agent.key);
  });
});

test('lists are filtered, and all() follows the cursor', async () => {
  const created = await Promise.all(Array.from({ length: 101 }, () => agent.reviews.create(REQUEST)));
  await reviewer.reviews.decide(created[0].id, { decision: 'rejected', feedback: 'No.' });
  const ids = [];
  for await (const { id } of agent.reviews.all({ status: ['pending', 'decided'], from: new Date(0) }))
    ids.push(id);
  expect(ids.sort()).toEqual(created.map(({ id }) => id).sort());
  expect((await agent.feedback.list({ outcome: 'rejected' })).items).toMatchObject([{ feedback: 'No.' }]);
});

test('apply creates a template, then updates it', async () => {
  const definition = { slug: 'deploy', name: 'Deploy', fields: [{ name: 'tag', type: 'text' }] };
  const { id } = await admin.templates.apply(definition);
  expect(await admin.templates.apply({ ...definition, name: 'Ship' })).toMatchObject({ id, name: 'Ship' });
});

test('real webhooks and callbacks verify, and altered ones do not', async () => {
  const hook = await receiver();
  const { id } = await agent.reviews.create({ ...REQUEST, callback_url: hook.url });
  const v1 = await project.agent.ok('POST', '~/v1/reviews', { title: 'Go?', callback: { url: hook.url } });
  for (const each of [id, v1.review_id]) await reviewer.reviews.decide(each, { decision: 'approved' });
  const checks = [
    ...['standard', 'timestamped', 'body'].map((scheme) => [
      'review.decided',
      (request) => verifyWebhook(request, project.secret, { scheme }),
    ]),
    ['review.resolved', (request) => verifyCallback(request, project.agentSecret)],
  ];
  for (const [type, verify] of checks) {
    const { text, headers, body } = await hook.got(type);
    expect(verify({ body: Buffer.from(text), headers: new Headers(headers) })).toEqual(body);
    expect(() => verify({ body: `${text} `, headers })).toThrow(SignatureError);
  }
});

// Last, because it moves the clock past a signature's tolerance.
describe('a chain', () => {
  const step = (id) => ({ id, template: 'email-review', assignee: { kind: 'role', role: 'reviewer' } });
  const stepOpen = (run, number) =>
    eventually(async () => {
      const { status, review_id } = (await agent.chains.get(run.id)).steps[number - 1];
      expect(status).toBe('active');
      return review_id;
    });

  /** A run whose first step is already approved, with an edit. */
  async function halfway(options = {}, more = {}) {
    const run = await agent.chains.create({
      definition: { steps: [step('one'), { ...step('two'), ...more }] },
      initial_payload: EMAIL,
    });
    await reviewer.reviews.decide(run.step_1_review_id, {
      decision: 'approved',
      edited_payload: { subject: '1' },
    });
    return { run, outcome: agent.wait(run.step_1_review_id, options), second: await stepOpen(run, 2) };
  }

  test('is approved only at its end, with every step’s edits', async () => {
    const { outcome, second } = await halfway();
    await admin.reviews.decide(second, { decision: 'approved', edited_payload: { body: '2' } });
    expect((await outcome).value).toEqual({ ...EMAIL, subject: '1', body: '2' });
  });

  test('reports the step that rejected it', async () => {
    const { outcome, second } = await halfway();
    await admin.reviews.decide(second, { decision: 'rejected', feedback: 'Too much' });
    expect(await outcome).toMatchObject({ status: 'rejected', feedback: 'Too much', review: { id: second } });
  });

  test('is expired when it is aborted or a step times out', async () => {
    const [aborted, late] = [await halfway(), await halfway({}, { timeout_seconds: 600 })];
    await agent.chains.abort(aborted.run.id);
    expect(await aborted.outcome).toMatchObject({ status: 'expired', reason: 'cancelled' });
    await deployment.advance(601);
    expect(await late.outcome).toMatchObject({ status: 'expired', reason: 'timeout' });
  });

  test('starts again when a later step asks for changes', async () => {
    const { run, outcome, second } = await halfway({
      revise: ({ payload }) => ({ ...payload, body: 'New' }),
    });
    await admin.reviews.requestChanges(second, { feedback: 'Again' });
    await reviewer.reviews.decide(await stepOpen(run, 1), { decision: 'approved' });
    await admin.reviews.decide(await stepOpen(run, 2), { decision: 'approved' });
    expect((await outcome).value).toEqual({ ...EMAIL, subject: '1', body: 'New' });
  });
});
