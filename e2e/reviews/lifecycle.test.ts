import { inBothModes, openStream } from '../support/index.js';
import { reviewScene } from './support.js';

inBothModes({ services: ['review-api', 'review-api', 'delivery-worker'] }, (deployment) => {
  const elsewhere = (api) => api.at(deployment.running('review-api').at(-1).url);
  const setUp = (settings = {}) => reviewScene(deployment, settings);

  describe('deadlines', () => {
    test('silence expires the review on every return path, attributed to the system', async () => {
      const { agent, hook, submit } = await setUp();
      const stream = await openStream(agent);
      const { id } = await submit({ timeout: { seconds: 1 } });
      expect(await agent.wait(id)).toMatchObject({
        status: 'expired',
        decision: null,
        closed_reason: 'timeout',
        decided_by: 'system:timeout',
        authorized: false,
      });
      expect((await hook.got()).body).toMatchObject({
        type: 'review.expired',
        review_id: id,
        timeout_action: 'expire',
      });
      expect(await stream.got('review.expired')).toMatchObject({ review_id: id, authorized: false });
      stream.close();
    });

    test('an approval after the deadline is refused, whether or not the timer has run', async () => {
      const { reviewer, submit } = await setUp();
      const { id } = await submit({ timeout: { seconds: 3600 } });
      await deployment.advance(3600);
      expect(await reviewer.refusal('POST', `/reviews/${id}/decide`, { decision: 'approved' })).toBe(
        '409 review_expired',
      );
    });

    test('a deadline can reject, and approve where the template allows, but never over a request for changes', async () => {
      const { agent, reviewer, submit } = await setUp({ allow_timeout_approval: true });
      const [no, yes, objected] = await Promise.all(
        ['auto_reject', 'auto_approve', 'auto_approve'].map((action) =>
          submit({ timeout: { seconds: 60, action } }),
        ),
      );
      await reviewer.ok('POST', `/reviews/${objected.id}/retry`, { feedback: 'Not this' });
      await deployment.advance(60);
      expect(await agent.wait(no.id)).toMatchObject({ decision: 'rejected', decided_by: 'system:timeout' });
      expect(await agent.wait(yes.id)).toMatchObject({
        authorized: true,
        decided_by: 'system:timeout',
        approved_value: { text: 'v1' },
      });
      expect(await agent.wait(objected.id)).toMatchObject({ status: 'expired', authorized: false });
    });

    test('a request cannot hurry a template’s own approval on timeout', async () => {
      const { submit } = await setUp({ timeout_seconds: 86_400, timeout_action: 'auto_approve' });
      expect(await submit()).toMatchObject({ timeout_action: 'auto_approve', timeout_seconds: 86_400 });
      expect(await submit({ timeout: { seconds: 1 } })).toMatchObject({ timeout_action: 'expire' });
    });

    test('a template can approve at once', async () => {
      const { hook, submit } = await setUp({ auto_approve: true });
      expect(await submit()).toMatchObject({
        status: 'decided',
        authorized: true,
        decided_by: 'system:auto_approve',
      });
      expect((await hook.got()).body).toMatchObject({ decision: 'approved', auto_approved: true });
    });
  });

  describe('policy', () => {
    test('it is live while a review waits, and frozen at the decision', async () => {
      const { admin, agent, reviewer, template, submit } = await setUp();
      const { id } = await submit();
      const decide = (body) => elsewhere(reviewer).refusal('POST', `/reviews/${id}/decide`, body);
      await admin.ok('PUT', `/templates/${template.id}`, {
        approval_behavior: 'approve_only',
        feedback_mode: 'required',
        rejection_reasons: ['Tone'],
      });
      expect(await decide({ decision: 'approved', edited_payload: { text: 'v2' } })).toBe(
        '400 field_not_editable',
      );
      expect(await decide({ decision: 'rejected' })).toBe('400 action.feedback_required');
      expect(await decide({ decision: 'rejected', rejection_reasons: ['Other'] })).toBe(
        '400 rejection_reason_not_allowed',
      );
      await reviewer.decide(id, 'rejected', { rejection_reasons: ['Tone'] });
      await admin.ok('PUT', `/templates/${template.id}`, { feedback_mode: 'off' });
      expect((await agent.review(id)).policy_snapshot).toMatchObject({
        review_gate_revision: 2,
        feedback_mode: 'required',
        rejection_reasons: ['Tone'],
      });
    });

    test('no return path shows a decision inside its undo window, a crash included', async () => {
      const { admin, agent, reviewer, hook, submit } = await setUp({ undo_seconds: 600 });
      const { id } = await submit();
      const before = await agent.review(id);
      const { frames, close } = await openStream(agent);
      close();
      expect(await reviewer.decide(id)).toMatchObject({
        status: 'pending',
        authorized: false,
        pending_decision: { decision: 'approved' },
      });
      expect(await admin.refusal('POST', `/reviews/${id}/undo`)).toBe('409 nothing_to_undo');
      expect(await admin.refusal('POST', `/reviews/${id}/decide`, { decision: 'rejected' })).toBe(
        '409 review_already_decided',
      );
      await deployment.crash();
      expect(await agent.review(id)).toEqual(before);
      expect(await agent.refusal('POST', `/reviews/${id}/redeem`)).toBe('409 not_authorized');
      expect((await admin.ok('GET', '/stats')).by_decision).toEqual({});

      await reviewer.ok('POST', `/reviews/${id}/undo`);
      await reviewer.decide(id, 'rejected');
      const stream = await openStream(agent, { lastEventId: frames[0].id });
      await deployment.advance(600);
      expect(await reviewer.refusal('POST', `/reviews/${id}/undo`)).toBe('409 undo_window_closed');
      await Promise.all([hook.got(), stream.got('review.decided')]);
      expect(hook.requests.map(({ body }) => body.decision)).toEqual(['rejected']);
      expect(stream.frames.slice(1).map(({ decision }) => decision)).toEqual(['rejected']);
      stream.close();
    });
  });

  describe('iteration', () => {
    test('changes are requested and resubmitted, and a stale version cannot be approved', async () => {
      const { agent, reviewer, hook, submit } = await setUp();
      const { id } = await submit();
      const resubmit = (version) =>
        agent.refusal('PUT', `/reviews/${id}`, { payload: { text: 'v2' }, version });
      const approve = (version) =>
        reviewer.refusal('POST', `/reviews/${id}/decide`, { decision: 'approved', version });
      expect(await resubmit(1)).toBe('409 not_awaiting_changes');
      expect(await reviewer.refusal('POST', `/reviews/${id}/retry`, {})).toBe('400 action.feedback_required');
      await reviewer.ok('POST', `/reviews/${id}/retry`, { feedback: 'Oops' });
      expect((await reviewer.ok('POST', `/reviews/${id}/cancel-request`)).status).toBe('pending');
      expect((await reviewer.ok('POST', `/reviews/${id}/retry`, { feedback: 'Shorter' })).status).toBe(
        'awaiting_iteration',
      );
      expect((await hook.got('review.retried', 2)).body).toMatchObject({ review_id: id, action: 'retry' });
      expect(await approve(1)).toBe('409 review_awaiting_changes');
      expect(await resubmit(2)).toBe('409 version_mismatch');
      await resubmit(1);
      expect(await approve(1)).toBe('409 version_mismatch');
      await approve(2);
      expect((await hook.got('review.decided')).body).toMatchObject({
        suggested_value: { text: 'v1' },
        approved_value: { text: 'v2' },
        was_edited: false,
        iteration_count: 1,
      });
      expect((await agent.ok('GET', `/reviews/${id}/versions`)).items).toMatchObject([
        { version: 2, payload: { text: 'v2' }, feedback: null },
        { version: 1, payload: { text: 'v1' }, feedback: 'Shorter' },
      ]);
    });

    test('one request for changes too many ends the review', async () => {
      const { agent, reviewer, submit } = await setUp({ max_iterations: 1 });
      const { id } = await submit({ max_iterations: 5 });
      await reviewer.ok('POST', `/reviews/${id}/retry`, { feedback: 'Again' });
      await agent.ok('PUT', `/reviews/${id}`, { payload: { text: 'v2' }, version: 1 });
      expect(await reviewer.ok('POST', `/reviews/${id}/retry`, { feedback: 'Again' })).toMatchObject({
        decision: 'max_iterations_reached',
        authorized: false,
      });
    });

    test('custom actions keep their labels and send their own events', async () => {
      const actions = [
        { id: 'ship', label: 'Ship it', kind: 'decision', decision_value: 'approved' },
        { id: 'flag', label: 'Flag', kind: 'side_effect' },
        { id: 'cite', label: 'Needs sources', kind: 'iteration', requires_feedback: true },
      ];
      const { agent, reviewer, hook, submit } = await setUp({ actions });
      const { id } = await submit();
      const act = (action_id, more = {}) =>
        reviewer.ok('POST', `/reviews/${id}/action`, { action_id, ...more });
      expect(await act('flag')).toMatchObject({
        status: 'pending',
        last_action_id: 'flag',
        last_action_kind: 'side_effect',
      });
      await act('cite', { feedback: 'Which study?' });
      await agent.ok('PUT', `/reviews/${id}`, { payload: { text: 'v2' }, version: 1 });
      await act('ship');
      expect((await hook.got('review.decided')).body).toMatchObject({
        action_value: 'ship',
        action_label: 'Ship it',
      });
      expect((await hook.got('review.action_taken')).body).toMatchObject({
        event: 'review.action_taken',
        action: { id: 'flag' },
      });
      expect((await hook.got('review.iteration_cite')).body).toMatchObject({
        action_id: 'cite',
        feedback: 'Which study?',
      });
      expect(await agent.deliveries(`review_id=${id}`)).toHaveLength(3);
    });
  });

  describe('withdrawing and redeeming', () => {
    test('only its creator cancels a review', async () => {
      const { agent, key, hook, submit } = await setUp();
      const { id } = await submit();
      expect(await (await key()).refusal('POST', `/reviews/${id}/cancel`)).toBe('403 not_review_owner');
      expect(await agent.ok('POST', `/reviews/${id}/cancel`)).toMatchObject({
        status: 'expired',
        closed_reason: 'cancelled',
      });
      expect((await agent.ok('POST', `/reviews/${id}/cancel`)).status).toBe('expired');
      expect((await hook.got()).body).toMatchObject({ type: 'review.expired', closed_reason: 'cancelled' });
    });

    test('a newer request for a subject supersedes the open one and tells its waiter, however they race', async () => {
      const { agent, submit } = await setUp();
      const { id } = await submit({ subject_key: 'order-1' });
      const waiting = agent.wait(id);
      const newer = await submit({ subject_key: 'order-1' });
      expect(await waiting).toMatchObject({
        status: 'expired',
        closed_reason: 'superseded',
        superseded_by: newer.id,
      });
      await Promise.all(
        Array.from({ length: 10 }, (_, n) =>
          (n % 2 ? agent : elsewhere(agent)).submit({ subject_key: 'order-1' }),
        ),
      );
      expect((await agent.ok('GET', '/reviews?status=pending')).total).toBe(1);
    });

    test('one of several workers redeems an approval, and none after its use-by time', async () => {
      const { agent, reviewer, submit } = await setUp();
      const [fresh, stale] = [await submit(), await submit({ redeem_within_seconds: 60 })];
      await Promise.all([reviewer.decide(fresh.id), reviewer.decide(stale.id)]);
      const redeem = (id, n, more = {}) =>
        (n % 2 ? agent : elsewhere(agent)).refusal('POST', `/reviews/${id}/redeem`, {
          idempotency_key: `w${n}`,
          ...more,
        });
      expect(await redeem(fresh.id, 0, { approved_digest: `sha256:${'0'.repeat(64)}` })).toBe(
        '409 digest_mismatch',
      );
      const answers = await Promise.all([0, 1, 2, 3].map((n) => redeem(fresh.id, n)));
      expect(answers.toSorted()).toEqual(['200 undefined', ...Array(3).fill('409 already_redeemed')]);
      expect(await redeem(fresh.id, answers.indexOf('200 undefined'))).toBe('200 undefined');
      await deployment.advance(60);
      expect(await redeem(stale.id, 0)).toBe('410 approval_expired');
    });
  });
});
