import { createHmac } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { applyPatch } from 'rfc6902';
import { Webhook } from 'standardwebhooks';
import { eventually, inBothModes, receiver } from '../support/index.js';

const mac = (key, text, encoding = 'hex') => createHmac('sha256', key).update(text).digest(encoding);

/** The verification snippets of the manual, as a module. */
function documentedVerifiers() {
  const page = readFileSync(new URL('../../docs/decisions.md', import.meta.url), 'utf8');
  const source = [...page.matchAll(/```js\n([^]*?)```/g)].map(([, code]) => code).join('\n');
  const body = `${source.replace(/^import .*$/gm, '')}; return { verifyStandard, verifyV2, verifyCallbackV1 };`;
  return import('node:crypto').then((crypto) =>
    new Function('Webhook', 'createHmac', 'timingSafeEqual', body)(
      Webhook,
      crypto.createHmac,
      crypto.timingSafeEqual,
    ),
  );
}

inBothModes({ services: ['review-api', 'delivery-worker', 'delivery-worker'] }, (deployment) => {
  async function setUp() {
    const project = await deployment.project();
    const { agent, reviewer } = project;
    const hook = await receiver();
    const decided = async (more = {}) =>
      reviewer.decide((await agent.submit({ callback_url: hook.url, ...more })).id);
    const createV1 = async (more = {}) =>
      (
        await agent.ok('POST', '~/v1/reviews', {
          title: 'Approve the article',
          callback: { url: hook.url },
          ...more,
        })
      ).review_id;
    /** The review's newest delivery, once it matches. */
    const delivery = (id, expected) =>
      eventually(async () => {
        const [newest] = await agent.deliveries(`review_id=${id}`);
        expect(newest).toMatchObject(expected);
        return newest;
      });
    /** Runs a failing delivery through its schedule, and gives the seconds that it waited each time. */
    const exhaust = async (id, between = async () => undefined) => {
      const waits = [];
      for (let attempts = 1; ; attempts++) {
        const current = await eventually(async () => {
          const [newest] = await agent.deliveries(`review_id=${id}`);
          expect(newest?.attempts).toBeGreaterThanOrEqual(attempts);
          return newest;
        });
        if (current.status !== 'pending') return { waits, last: current };
        attempts = current.attempts;
        const { at, duration_ms } = current.attempt_log.at(-1);
        waits[attempts - 1] = (Date.parse(current.next_attempt_at) - Date.parse(at) - duration_ms) / 1000;
        await between(attempts);
        await deployment.advance(Math.max(0, Date.parse(current.next_attempt_at) - deployment.now()) / 1000);
      }
    };
    return { ...project, hook, decided, createV1, delivery, exhaust };
  }

  // These come first: a receiver refuses timestamps once the servers' clock has been moved.
  test('the manual’s snippets verify each scheme, and refuse a changed body', async () => {
    const { verifyStandard, verifyV2, verifyCallbackV1 } = await documentedVerifiers();
    const { reviewer, secret, agentSecret, hook, decided, createV1 } = await setUp();
    await decided();
    await reviewer.decide(await createV1());
    const [api, v1] = [await hook.got('review.decided'), await hook.got('review.resolved')];
    for (const [verify, { text, headers }, key] of [
      [verifyStandard, api, secret],
      [verifyV2, api, secret],
      [verifyCallbackV1, v1, agentSecret],
    ]) {
      expect(verify(text, headers, key)).toEqual(JSON.parse(text));
      expect(() => verify(text.replace('approved', 'rejected'), headers, key)).toThrow();
    }
  });

  test('both secrets sign during a rotation, and a setting sends one form alone', async () => {
    const { admin, secret: old, hook, decided } = await setUp();
    const { secret } = await admin.ok('POST', '/settings/hmac-secret/rotate', { overlap_seconds: 3600 });
    await decided();
    const during = await hook.got();
    for (const key of [old, secret])
      expect(new Webhook(key).verify(during.text, during.headers)).toEqual(during.body);

    await admin.ok('PUT', '/settings/project', { signature_form: 'gatewerk' });
    await decided();
    const { headers, text } = await hook.got(undefined, 2);
    expect(headers['webhook-signature']).toBe(
      `v1,${mac(secret, `${headers['webhook-id']}\n${headers['webhook-timestamp']}\n${text}`, 'base64')}`,
    );

    await admin.ok('PUT', '/settings/project', { signature_form: 'standard' });
    await deployment.advance(3600);
    await decided();
    expect((await hook.got(undefined, 3)).headers['webhook-signature'].split(' ')).toHaveLength(1);
  });

  describe('/api/v1 webhooks', () => {
    test('a receiver that always refuses gets exactly five attempts, through a killed worker and a wiped broker', async () => {
      const { hook, decided, exhaust, secret } = await setUp();
      hook.answerWith(403);
      const { id } = await decided();
      const { waits, last } = await exhaust(id, async (attempts) => {
        if (attempts !== 4) return;
        await deployment.crash(deployment.running('delivery-worker').slice(0, 1));
        await deployment.nats?.wipe();
      });
      expect(last).toMatchObject({
        status: 'failed',
        attempts: 5,
        max_attempts: 5,
        last_error: 'HTTP 403',
        next_attempt_at: null,
      });
      waits.forEach((wait, index) => expect(wait).toBeGreaterThan([1, 5, 30, 120][index] - 0.01));
      expect(waits[3]).toBeLessThan(120 * 1.3 + 10);
      expect(hook.requests).toHaveLength(5);
      expect(new Set(hook.requests.map(({ headers, text }) => headers['webhook-id'] + text)).size).toBe(1);
      expect(new Set(hook.requests.map(({ headers }) => headers['webhook-timestamp'])).size).toBe(5);
      for (const { headers, text } of hook.requests) {
        expect(headers['x-webhook-signature-v2']).toContain(
          mac(secret, `${headers['webhook-timestamp']}.${text}`),
        );
      }
    });

    test('a redirect is not followed, Retry-After is honoured up to an hour, and 4 KiB of a response is kept', async () => {
      const { admin, agent, hook, decided, delivery } = await setUp();
      hook.answerWith(307, { location: `${hook.url}/moved`, 'retry-after': '86400' }, 'x'.repeat(100_000));
      const failed = await delivery((await decided()).id, {
        attempts: 1,
        last_error: 'HTTP 307: redirects are not followed',
      });
      expect(
        Math.floor((Date.parse(failed.next_attempt_at) - Date.parse(failed.last_attempt_at)) / 60_000),
      ).toBe(60);
      expect(hook.requests.map(({ path }) => path)).toEqual(['/hook']);
      expect((await admin.ok('GET', `/webhooks/deliveries/${failed.id}`)).attempt_log[0].response).toBe(
        'x'.repeat(4096),
      );
      expect((await agent.ok('GET', `/webhooks/deliveries/${failed.id}`)).attempt_log[0]).not.toHaveProperty(
        'response',
      );
    });

    test('callback_events narrows or widens what a callback gets', async () => {
      const { agent, reviewer, hook } = await setUp();
      const { id } = await agent.submit({
        callback_url: hook.url,
        callback_events: ['review.created', 'review.expired'],
      });
      await reviewer.ok('POST', `/reviews/${id}/retry`, { feedback: 'Again' });
      await agent.ok('POST', `/reviews/${id}/cancel`);
      await hook.got('review.expired');
      expect((await agent.deliveries(`review_id=${id}`)).map((sent) => sent.event_type).sort()).toEqual([
        'review.created',
        'review.expired',
      ]);
    });

    test('subscriptions filter events, take a test, and are disabled by 410', async () => {
      const { admin, agent, reviewer, hook } = await setUp();
      const { id } = await admin.ok('POST', '/webhooks/subscriptions', {
        url: `${hook.url}?token=s3cret`,
        events: ['review.decided'],
      });
      await admin.ok('POST', `/webhooks/subscriptions/${id}/test`);
      await reviewer.decide((await agent.submit()).id);
      await Promise.all([hook.got('webhook.test'), hook.got('review.decided')]);
      expect(JSON.stringify(await agent.deliveries(''))).not.toContain('s3cret');
      hook.answerWith(410);
      await reviewer.decide((await agent.submit()).id);
      await eventually(async () =>
        expect((await admin.ok('GET', '/webhooks/subscriptions')).items).toMatchObject([
          { enabled: false, disabled_reason: expect.stringContaining('410') },
        ]),
      );
      expect(await agent.deliveries(`subscription_id=${id}`)).toMatchObject([
        { status: 'failed', attempts: 1 },
        {},
        {},
      ]);
    });
  });

  describe('the /v1 dialect', () => {
    test('the callback has the whole callback.v1 body, both header families and the fixed header', async () => {
      const { admin, agent, reviewer, agentSecret, hook, createV1 } = await setUp();
      const template = await admin.ok('POST', '/templates', {
        slug: 'publishing',
        name: 'P',
        fields: [{ name: 'x', type: 'text' }],
      });
      const described = {
        title: 'Approve the article',
        summary: 'Ready for review.',
        details_markdown: 'Check the *claims*.',
        priority: 'high',
        risk: 'low',
        agent: { name: 'n8n', tags: ['n8n'] },
        metadata: { locale: 'en-IN' },
        fields: [
          { key: 'article', label: 'Article', type: 'textarea', required: true },
          { key: 'id', readonly: true },
        ],
        initial_values: { article: 'Original', id: 7 },
        attachments: [{ url: 'https://example.com/a.pdf' }],
      };
      const keys = { external_id: 'article-123', agent_key: 'writer', workflow_key: 'publishing' };
      const id = await createV1({
        ...described,
        ...keys,
        callback: { url: hook.url, auth_header: 'X-Token', auth_value: 'fixed secret' },
      });
      expect(await agent.ok('GET', `~/v1/reviews/${id}`)).toMatchObject({
        status: 'pending',
        outcome: null,
        output: {},
      });
      await admin.ok('PUT', `/templates/${template.id}`, { feedback_mode: 'required' });
      expect(
        await reviewer.refusal('POST', `/reviews/${id}/decide`, {
          decision: 'approved',
          edited_payload: { id: 8 },
        }),
      ).toBe('400 field_not_editable');
      const { decided_at } = await reviewer.decide(id, 'approved', { edited_payload: { article: 'Edited' } });

      const { body, headers, text } = await hook.got();
      const final = { article: 'Edited', id: 7 };
      const policy_snapshot = {
        version: 'policy.v1',
        source: 'workflow_gate',
        review_gate_revision: 2,
        approval_behavior: 'review_and_edit',
        feedback_mode: 'required',
        undo_seconds: 0,
      };
      const { event_id, type, ...data } = body;
      expect([event_id, type]).toEqual([headers['x-hic-event-id'], 'review.resolved']);
      expect(data).toEqual({
        api_version: 'v1',
        schema_version: 'review.v1',
        callback_version: 'callback.v1',
        review_id: id,
        ...keys,
        project_key: (await admin.ok('GET', '/settings/project')).slug,
        metadata: described.metadata,
        review: {
          schema_version: 'review.v1',
          workflow_revision: 1,
          policy_snapshot,
          expires_at: null,
          ...described,
        },
        outcome: 'approved',
        original_values: described.initial_values,
        final_values: final,
        output: final,
        changes: [{ op: 'replace', path: '/article', value: 'Edited' }],
        rejection_reasons: [],
        note: '',
        decided_at,
        delivered_at: null,
      });
      const patched = { ...body.original_values };
      applyPatch(patched, body.changes);
      expect(patched).toEqual(final);
      expect(headers['x-token']).toBe('fixed secret');
      expect(headers['x-hic-signature']).toBe(
        `v1=${mac(agentSecret, `${headers['x-hic-timestamp']}.${text}`)}`,
      );
      for (const name of ['event-id', 'timestamp', 'signature'])
        expect(headers[`x-loopr-${name}`]).toBe(headers[`x-hic-${name}`]);
      expect(await agent.ok('GET', `~/v1/reviews/${id}`)).toEqual({
        status: 'decided',
        authorized: true,
        ...data,
      });
      expect((await admin.call('GET', `/reviews/${id}`)).text).not.toContain('fixed secret');
    });

    test('output is an alias, a review may be decision-only, and rejection and expiry give nothing to act on', async () => {
      const { reviewer, hook, createV1 } = await setUp();
      await reviewer.decide(await createV1({ output: { a: 1 } }));
      expect((await hook.got(undefined, 1)).body).toMatchObject({
        original_values: { a: 1 },
        output: { a: 1 },
        changes: [],
      });
      await reviewer.decide(await createV1());
      expect((await hook.got(undefined, 2)).text).toContain(
        '"outcome":"approved","original_values":{},"final_values":{},"output":{}',
      );
      await reviewer.decide(await createV1({ output: { a: 1 } }), 'rejected', {
        rejection_reasons: ['Tone'],
        note: 'Too formal',
      });
      expect((await hook.got(undefined, 3)).body).toMatchObject({
        outcome: 'rejected',
        rejection_reasons: ['Tone'],
        note: 'Too formal',
      });
      await createV1({ output: { a: 1 }, expires_at: new Date(deployment.now() + 60_000).toISOString() });
      await deployment.advance(60);
      expect((await hook.got('review.expired')).text).toContain(
        '"outcome":null,"original_values":{"a":1},"final_values":{},"output":{}',
      );
    });

    test('unsafe callbacks are refused', async () => {
      const { admin, agent, hook } = await setUp();
      const refusal = (callback) =>
        agent.refusal('POST', '~/v1/reviews', { title: 'T', callback: { url: hook.url, ...callback } });
      for (const auth_header of ['X-Hic-Signature', 'Host', 'content-length', 'a b', 'x\r\ny']) {
        expect(await refusal({ auth_header, auth_value: 'v' })).toBe('422 validation_failed');
      }
      expect(await refusal({ auth_header: 'x-token', auth_value: 'v\r\nx: y' })).toBe(
        '422 validation_failed',
      );
      expect(await refusal({ url: hook.url.replace('//', '//user:pass@') })).toBe(
        '400 callback_url_not_allowed',
      );
      await admin.ok('PUT', '/settings/project', { callback_hosts: ['hooks.example.com'] });
      expect(await refusal({})).toBe('400 callback_url_not_allowed');
    });

    test('attempts come at 0, 1 and 5 minutes, then as the project’s longer schedule says; recovery tries again', async () => {
      const { admin, agent, reviewer, hook, createV1, exhaust, delivery } = await setUp();
      hook.answerWith(500);
      const id = await createV1();
      await reviewer.decide(id);
      const minutes = ({ waits }) => waits.map((seconds) => Math.round(seconds / 60));
      const standard = await exhaust(id);
      expect([minutes(standard), standard.last.status]).toEqual([[1, 5], 'failed']);
      expect((await agent.ok('GET', `~/v1/reviews/${id}`)).outcome).toBe('approved');

      await admin.ok('PUT', '/settings/project', { extra_retry_seconds: [3600] });
      const patient = await createV1();
      await reviewer.decide(patient);
      const longer = await exhaust(patient);
      expect(minutes(longer)).toEqual([1, 5, 60]);

      hook.answerWith(204);
      expect(
        await admin.ok('POST', '/webhooks/deliveries/recover', { since: longer.last.created_at }),
      ).toMatchObject({ retried: 1 });
      await delivery(patient, { id: longer.last.id, status: 'delivered', attempts: 5 });
      expect(await admin.ok('GET', '/webhooks/health')).toMatchObject({ failed: 1, pending: 0 });
    });

    test('retry keeps the id and the bytes; resend has a new id and names the old one', async () => {
      const { admin, agent, reviewer, hook, createV1, delivery } = await setUp();
      const id = await createV1();
      await reviewer.decide(id);
      const original = await delivery(id, { status: 'delivered' });
      for (const verb of ['retry', 'resend'])
        expect(await agent.refusal('POST', `/webhooks/deliveries/${original.id}/${verb}`)).toBe(
          '403 insufficient_scope',
        );
      await deployment.advance(400 * 86_400);
      expect(await admin.ok('POST', `/webhooks/deliveries/${original.id}/retry`)).toMatchObject({
        id: original.id,
        status: 'pending',
      });
      expect((await hook.got(undefined, 2)).text).toBe(hook.requests[0].text);
      const copy = await admin.ok('POST', `/webhooks/deliveries/${original.id}/resend`);
      expect(copy.replay_of).toBe(original.id);
      expect((await hook.got(undefined, 3)).body).toEqual({
        ...hook.requests[0].body,
        event_id: copy.id,
        replay_of: original.id,
      });
      expect((await admin.ok('GET', `/webhooks/deliveries/${original.id}`)).replayed_as).toEqual([copy.id]);
      await eventually(async () =>
        expect(
          (await admin.ok('GET', `/audit?action=callback.replayed&resource_id=${id}`)).items,
        ).toHaveLength(2),
      );
    });
  });

  test('health shows the ten latest callback events, newest first', async () => {
    const { admin, hook, decided } = await setUp();
    const ids = [];
    for (let n = 1; n <= 11; n++) {
      ids.unshift((await decided()).id);
      await hook.got(undefined, n);
    }
    expect((await admin.ok('GET', '/webhooks/health')).recent.map((sent) => sent.review_id)).toEqual(
      ids.slice(0, 10),
    );
  });

  test('5,000 deliveries to a receiver that hangs do not hold up another receiver', async () => {
    const { admin, agent, decided, hook } = await setUp();
    const dead = await receiver();
    dead.respond = () => undefined;
    const stalled = await deployment.project();
    for (let n = 0; n < 50; n++)
      await stalled.admin.ok('POST', '/webhooks/subscriptions', {
        url: dead.url,
        events: ['review.created'],
      });
    await Promise.all(Array.from({ length: 100 }, () => stalled.agent.submit()));
    await dead.got(undefined, 64);

    const { id } = await decided();
    await hook.got();
    // Had it waited its turn, thousands would have been tried first.
    expect(dead.requests.length).toBeLessThan(1000);
    expect((await stalled.agent.ok('GET', '/webhooks/deliveries?status=pending')).total).toBe(5000);
    expect(await agent.deliveries(`review_id=${id}`)).toHaveLength(1);
    expect((await admin.ok('GET', '/webhooks/health')).failed).toBe(0);
  });
});
