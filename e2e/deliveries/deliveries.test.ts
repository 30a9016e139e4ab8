import { readFileSync } from 'node:fs';
import { Webhook } from 'standardwebhooks';
import { eventually, inBothModes, openStream, receiver } from '../support/index.js';
import { deliveryScene, mac } from './support.js';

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
  const setUp = () => deliveryScene(deployment);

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

  test('an attempt gets 15 seconds, and meanwhile a quiet stream gets a heartbeat', async () => {
    const { agent, hook, decided, delivery } = await setUp();
    const stream = await openStream(agent);
    hook.respond = () => hook.answerWith(200);
    const { id } = await decided();
    const { attempt_log } = await delivery(id, { status: 'delivered' });
    expect(attempt_log.map(({ error }) => error)).toEqual(['Timed out: no reply within 15 seconds.', null]);
    expect(stream.text).toContain('\n: heartbeat\n');
    stream.close();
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
