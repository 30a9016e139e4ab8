import { stringifyJson } from '@countersign/sdk';
import { step, World } from '../guards/world.js';
import type { Stage } from '../guards/world.js';
import { EMAIL, eventually, receiver } from '../support/index.js';
import type { Deployment } from '../support/index.js';
import { INTERFACES } from './interfaces.js';

const REQUEST = { template: 'email-review', payload: EMAIL };
const APPROVE = { decision: 'approved' };

const refusal = (attempt: Promise<unknown>) =>
  attempt.then(
    () => 'accepted',
    ({ code }) => code,
  );

/** One suite, which every interface must pass unchanged. */
export function scenarios(deployment: Deployment) {
  describe.each(Object.entries(INTERFACES))('over %s', (_name, through) => {
    let project, agent, reviewer, admin;
    beforeEach(async () => {
      project = await deployment.project();
      [agent, reviewer, admin] = [project.agent, project.reviewer, project.admin].map(through);
    });

    test('an edited approval reaches the waiter and the webhook, and is redeemed once', async () => {
      const hook = await receiver();
      const { id, status } = await agent.create({ ...REQUEST, priority: 'high', callback_url: hook.url });
      expect(status).toBe('pending');
      const waiting = agent.wait(id);
      await reviewer.decide(id, { ...APPROVE, edited_payload: { subject: 'Sorry' } });
      const result = { authorized: true, approved_value: { ...EMAIL, subject: 'Sorry' }, was_edited: true };
      expect(await waiting).toMatchObject({ ...result, ...APPROVE, status: 'decided', priority: 'high' });
      expect((await hook.got('review.decided')).body).toMatchObject(result);
      const claims = await Promise.all([agent.redeem(id), agent.redeem(id)].map(refusal));
      expect(claims.sort()).toEqual(['accepted', 'already_redeemed']);
    });

    test('changes are asked for and made, a stale answer is refused, and a rejection approves nothing', async () => {
      const { id } = await agent.create(REQUEST);
      await reviewer.requestChanges(id, { feedback: 'Say when.' });
      expect(await agent.get(id)).toMatchObject({ status: 'awaiting_iteration', feedback: 'Say when.' });
      const payload = { ...EMAIL, body: 'On Friday.' };
      expect(await agent.resubmit(id, { payload, version: 1 })).toMatchObject({
        payload,
        current_version: 2,
      });
      expect(await refusal(reviewer.decide(id, { ...APPROVE, version: 1 }))).toBe('version_mismatch');
      await reviewer.decide(id, { decision: 'rejected', version: 2 });
      expect(await agent.wait(id)).toMatchObject({
        decision: 'rejected',
        authorized: false,
        approved_value: null,
      });
    });

    test('a payload comes back exactly', async () => {
      const payload = { ...EMAIL, z: 9007199254740993n, a: '\0\ud800' };
      const { id } = await agent.create({ ...REQUEST, payload });
      await reviewer.decide(id, { ...APPROVE, edited_payload: { body: 'Hi' } });
      expect(stringifyJson((await agent.wait(id)).approved_value)).toBe(
        stringifyJson({ ...payload, body: 'Hi' }),
      );
    });

    test('a repeat makes no second review, and lists filter and page', async () => {
      const keyed = { ...REQUEST, idempotency_key: 'once' };
      const [first, repeat] = await Promise.all([agent.create(keyed), agent.create(keyed)]);
      expect(repeat.id).toBe(first.id);
      expect(await refusal(agent.create({ ...keyed, title: 'Other' }))).toBe('idempotency_key_reused');
      const [second, cancelled] = [await agent.create(REQUEST), await agent.create(REQUEST)];
      expect(await agent.cancel(cancelled.id)).toMatchObject({
        status: 'expired',
        closed_reason: 'cancelled',
      });
      const query = { status: 'pending', limit: 1 };
      const page = await agent.list(query);
      expect(page).toMatchObject({ items: [{ id: second.id }], has_more: true, total: 2 });
      expect(await agent.list({ ...query, cursor: page.next_cursor })).toMatchObject({
        items: [{ id: first.id }],
        has_more: false,
      });
    });

    test('refusals have the same codes', async () => {
      const [{ id }, own, decided] = await Promise.all(
        [agent, admin, agent].map((who) => who.create(REQUEST)),
      );
      await reviewer.decide(decided.id, APPROVE);
      const attempts = {
        validation_failed: agent.create({ ...REQUEST, payload: { to: 7 } }),
        template_not_found: agent.create({ ...REQUEST, template: 'none' }),
        review_not_found: through(deployment.operator).get(id),
        insufficient_scope: agent.decide(id, APPROVE),
        self_review: admin.decide(own.id, APPROVE),
        field_not_editable: reviewer.decide(id, { ...APPROVE, edited_payload: { to: 'me@example.com' } }),
        review_already_decided: reviewer.decide(decided.id, { decision: 'rejected' }),
      };
      expect(await Promise.all(Object.values(attempts).map(refusal))).toEqual(Object.keys(attempts));
    });

    test('a stream resumes where it left off', async () => {
      const [open] = await agent.events(1);
      const { id } = await agent.create(REQUEST);
      await reviewer.decide(id, APPROVE);
      expect(await agent.events(3, Number(open.id))).toMatchObject([
        { type: 'open' },
        { type: 'review.created', review_id: id },
        { type: 'review.decided', review_id: id, authorized: true },
      ]);
    });

    test('only a whole chain authorizes', async () => {
      const request = { definition: { steps: [step('first'), step('second')] }, initial_payload: EMAIL };
      const [run, unwanted] = await Promise.all([agent.startChain(request), agent.startChain(request)]);
      const waiting = agent.wait(run.step_1_review_id);
      expect((await reviewer.decide(run.step_1_review_id, APPROVE)).authorized).toBe(false);
      await eventually(async () => {
        const { steps } = await agent.getChain(run.id);
        await admin.decide(steps[1].review_id, { ...APPROVE, edited_payload: { body: 'Hi' } });
      });
      const result = { authorized: true, approved_value: { ...EMAIL, body: 'Hi' } };
      expect(await waiting).toMatchObject(result);
      expect(await agent.getChain(run.id)).toMatchObject({ ...result, status: 'completed' });
      expect((await agent.abortChain(unwanted.id)).status).toBe('aborted');
    });

    test('a workflow runs to its verdict, and its reviewer is ranked', async () => {
      const world = new World({ deployment, hook: await receiver() } as Stage, project);
      const [name, judge] = await Promise.all([world.workflow(), world.agent()]);
      const [run, unwanted] = await Promise.all([1, 2].map(() => agent.startRun(name, world.runInput)));
      expect(run).toMatchObject({ workflow: name, status: 'running' });
      await world.review(run.instance_uuid, judge);
      await eventually(async () =>
        expect(await agent.getRun(run.instance_uuid)).toMatchObject({
          status: 'completed',
          work_units: [{ name: 'draft', verdict: 'yes', reviews: 1, minimum_confidence: 0.5 }],
          steps: [{ outcome: 'yes', rounds: [{ role: 'producer' }, { agent_name_sha256: judge }] }],
        }),
      );
      expect((await agent.cancelRun(unwanted.instance_uuid)).status).toBe('cancelled');
      expect((await agent.rank({ competency: 'editing' })).items).toMatchObject([
        { agent_name_sha256: judge, trust: expect.any(Number) },
      ]);
    });
  });
}
