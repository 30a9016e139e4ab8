import { randomUUID } from 'node:crypto';
import { eventually } from '../support/index.js';
import type { Scenarios, World } from './workload.js';

const ROLE = { kind: 'role', role: 'reviewer' };
const step = (id, more = {}) => ({ id, template: 'payment', assignee: ROLE, ...more });
const DAY = 86_400;

export const submit = ({ agent, hook, pick }: World, more = {}) =>
  agent.submit({
    template: 'payment',
    payload: { payee: pick(['Acme', 'Zoë "\u0000" \ud800', '=1+1']), amount: pick([5, 500]) },
    priority: pick(['low', 'normal', 'critical']),
    callback_url: pick([hook.url, undefined]),
    idempotency_key: pick([randomUUID(), undefined]),
    ...more,
  });

const startChain = ({ agent, hook }: World, steps) =>
  agent.ok('POST', '/chain-runs', {
    definition: { steps },
    initial_payload: { payee: 'Acme', amount: 5 },
    callback_url: hook.url,
  });

/** The open reviews of a step, once it is active. */
const opened = ({ agent }: World, run, number) =>
  eventually(async () => {
    const active = (await agent.ok('GET', `/chain-runs/${run.id}`)).steps[number - 1];
    expect(active.status).toBe('active');
    return active.quorum?.seats.map((seat) => seat.review_id) ?? [active.review_id];
  });

const statusIs = ({ agent }: World, path, status) =>
  eventually(async () => expect((await agent.ok('GET', path)).status).toBe(status));

export const REVIEW_SCENARIOS: Scenarios = {
  'leave waiting': (world) =>
    submit(world, { timeout: { seconds: world.pick([DAY, 300 * DAY]) }, subject_key: randomUUID() }),

  async 'decide, redeem and erase'(world) {
    const { admin, agent, reviewers, pick } = world;
    const { id } = await submit(world);
    await pick(reviewers).decide(
      id,
      'approved',
      pick([{}, { edited_payload: { amount: 7 }, feedback: 'Less' }]),
    );
    await agent.ok('POST', `/reviews/${id}/redeem`, {});
    await admin.ok('POST', `/reviews/${id}/erase`);
  },

  async 'hand around, ask for changes and decide'(world) {
    const { admin, agent, reviewers, pick } = world;
    const [{ id }, reviewer] = [await submit(world), pick(reviewers)];
    const act = (path, body?) => reviewer.ok('POST', `/reviews/${id}/${path}`, body);
    await act('claim');
    await act('release');
    await admin.ok('POST', `/reviews/${id}/reassign`, { assignee: 'role:reviewer' });
    await act('action', { action_id: 'flag' });
    await act('retry', { feedback: 'Never mind' });
    await act('cancel-request');
    await act('retry', { feedback: 'Less, please' });
    await agent.ok('PUT', `/reviews/${id}`, { payload: { payee: 'Acme', amount: 1 }, version: 1 });
    await reviewer.decide(id, pick(['approved', 'rejected']), { feedback: 'Done' });
  },

  async 'supersede, cancel and expire'(world) {
    const subject_key = randomUUID();
    await submit(world, { subject_key });
    await world.agent.ok('POST', `/reviews/${(await submit(world, { subject_key })).id}/cancel`);
    await submit(world, { timeout: { seconds: 60, action: world.pick(['expire', 'auto_reject']) } });
  },

  async 'undo an answer'(world) {
    const [{ id }, reviewer] = [await submit(world, { template: 'undoable' }), world.pick(world.reviewers)];
    await reviewer.decide(id, 'rejected');
    await reviewer.ok('POST', `/reviews/${id}/undo`);
    await reviewer.decide(id);
  },

  async 'veto, to a receiver that is down'(world) {
    const monitored = { oversight: 'monitoring', irreversibility: 'reversible', timeout: { seconds: DAY } };
    const { id } = await submit(world, { ...monitored, callback_url: `${world.hook.url}/down` });
    await world.member.ok('POST', `/reviews/${id}/veto`, {});
  },

  async 'use the /v1 dialect, then retry and resend'({ admin, agent, reviewers, hook }) {
    const { review_id } = await agent.ok('POST', '~/v1/reviews', {
      title: 'Post',
      output: { text: 'Hello' },
      callback: { url: hook.url },
    });
    await reviewers[0].decide(review_id);
    const id = await eventually(
      async () => (await admin.deliveries(`review_id=${review_id}&status=delivered`))[0].id,
    );
    await admin.ok('POST', `/webhooks/deliveries/${id}/retry`);
    await admin.ok('POST', `/webhooks/deliveries/${id}/resend`);
  },

  async 'erase what has a delivery'(world) {
    const { id } = await submit(world, { callback_url: `${world.hook.url}/down` });
    await world.reviewers[1].decide(id);
    await eventually(async () => (await world.admin.deliveries(`review_id=${id}`))[0].id);
    await world.admin.ok('POST', `/reviews/${id}/erase`);
  },

  async administer({ admin, hook }) {
    const slug = `t-${randomUUID()}`;
    await admin.ok('POST', '/templates', {
      slug,
      name: 'Short-lived',
      fields: [{ name: 'a', type: 'text' }],
    });
    await admin.ok('PUT', `/templates/${slug}`, { name: 'Renamed' });
    await admin.ok('DELETE', `/templates/${slug}`);
    await admin.ok(
      'DELETE',
      `/settings/api-keys/${(await admin.ok('POST', '/settings/api-keys', { name: 'brief' })).id}`,
    );
    await admin.ok('PUT', '/settings/project', { default_policy: { feedback_mode: 'optional' } });
    await admin.ok('POST', '/settings/hmac-secret/rotate', {});
    const { id } = await admin.ok('POST', '/webhooks/subscriptions', {
      url: hook.url,
      events: ['review.expired'],
    });
    await admin.ok('DELETE', `/webhooks/subscriptions/${id}`);
    await admin.ok('GET', '/audit/export');
  },

  async 'pass a chain with a quorum'(world) {
    const { admin, agent, reviewers, pick } = world;
    const run = await startChain(world, [step('lead'), step('peers', { quorum: { required: 2, seats: 3 } })]);
    await reviewers[0].decide(run.step_1_review_id, 'approved', { edited_payload: { amount: 6 } });
    const seats = await opened(world, run, 2);
    await Promise.all([reviewers[1].decide(seats[0]), reviewers[2].decide(seats[1])]);
    await agent.wait(run.step_1_review_id);
    if (pick([true, false])) await admin.ok('POST', `/reviews/${run.step_1_review_id}/erase`);
  },

  async 'restart a chain, then reject it'(world) {
    const { agent, reviewers } = world;
    const run = await startChain(world, [step('first', { rejection_policy: 'continue' }), step('second')]);
    const id = run.step_1_review_id;
    await reviewers[0].ok('POST', `/reviews/${id}/retry`, { feedback: 'Again' });
    await agent.ok('PUT', `/reviews/${id}`, { payload: { payee: 'Acme', amount: 2 }, version: 1 });
    await reviewers[0].decide(id, 'rejected');
    await reviewers[1].decide((await opened(world, run, 2))[0], 'rejected');
    await agent.wait(id);
  },

  async 'withdraw one chain and block another'(world) {
    const { admin, agent, reviewers } = world;
    await agent.ok('POST', `/reviews/${(await startChain(world, [step('only')])).step_1_review_id}/cancel`);
    const slug = `t-${randomUUID()}`;
    await admin.ok('POST', '/templates', { slug, name: 'Doomed', fields: [{ name: 'payee', type: 'text' }] });
    const run = await startChain(world, [step('first'), step('second', { template: slug })]);
    await admin.ok('DELETE', `/templates/${slug}`);
    await reviewers[0].decide(run.step_1_review_id);
    await statusIs(world, `/chain-runs/${run.id}`, 'aborted');
  },
};
