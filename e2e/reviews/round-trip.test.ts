import { createHash, createHmac } from 'node:crypto';
import { Webhook } from 'standardwebhooks';
import { person } from '../people/support.js';
import { EMAIL, eventually, inBothModes, receiver } from '../support/index.js';

const mac = (key, text, encoding = 'hex') => createHmac('sha256', key).update(text).digest(encoding);
const tally = (responses) => responses.map(({ status }) => status).sort();

inBothModes(
  { services: ['review-api', 'review-api', 'delivery-worker', 'delivery-worker'] },
  (deployment) => {
    const replicas = (api) => deployment.running('review-api').map(({ url }) => api.at(url));
    const spread = (api, index) => replicas(api)[index % replicas(api).length];

    test('an approval with an edit arrives as a webhook that every scheme verifies', async () => {
      const { agent, reviewer, secret } = await deployment.project();
      const hook = await receiver();
      const created = await agent.call('POST', '/reviews', {
        template: 'email-review',
        payload: EMAIL,
        callback_url: hook.url,
      });
      expect(created.status).toBe(201);
      expect(created.body).toMatchObject({
        object: 'review',
        status: 'pending',
        authorized: false,
        payload: EMAIL,
        current_version: 1,
      });
      const { id } = created.body;
      expect(id).toMatch(/^[0-9a-f]{8}-[0-9a-f]{4}-7/);

      const decided = await reviewer.decide(id, 'approved', {
        edited_payload: { ...EMAIL, subject: 'Ready' },
        reviewer: 'lead@example.com',
      });
      const approved = { ...EMAIL, subject: 'Ready' };
      const canonical = JSON.stringify({ body: EMAIL.body, subject: 'Ready', to: EMAIL.to });
      const digest = `sha256:${createHash('sha256').update(canonical).digest('hex')}`;
      expect(decided).toMatchObject({
        status: 'decided',
        authorized: true,
        decided_by: 'lead@example.com',
        decided_by_verified: false,
      });

      const { headers, text, body } = await hook.got();
      expect(body).toEqual({
        type: 'review.decided',
        review_id: id,
        decision: 'approved',
        authorized: true,
        decided_at: decided.decided_at,
        was_edited: true,
        suggested_value: EMAIL,
        approved_value: approved,
        approved_digest: digest,
        edited_payload: { subject: 'Ready' },
        reviewer: 'lead@example.com',
        decided_by: 'lead@example.com',
        decided_by_verified: false,
        action_value: 'approve',
        action_label: 'Approve',
        iteration_count: 0,
      });
      const { 'webhook-id': deliveryId, 'webhook-timestamp': time } = headers;
      expect(new Webhook(secret).verify(text, headers)).toEqual(body);
      expect(headers).toMatchObject({
        'content-type': 'application/json',
        'user-agent': expect.stringMatching(/^Countersign\//),
        'x-webhook-event': 'review.decided',
        'x-webhook-id': deliveryId,
        'x-webhook-signature': `sha256=${mac(secret, text)}`,
        'x-webhook-signature-v2': `t=${time},v1=${mac(secret, `${time}.${text}`)}`,
      });
      expect(headers['webhook-signature'].split(' ')[1]).toBe(
        `v1,${mac(secret, `${deliveryId}\n${time}\n${text}`, 'base64')}`,
      );

      expect(await agent.review(id)).toMatchObject({
        approved_value: approved,
        approved_digest: digest,
        template: { slug: 'email-review' },
      });
      await eventually(async () =>
        expect(await agent.deliveries(`review_id=${id}`)).toMatchObject([
          { id: deliveryId, status: 'delivered', attempts: 1, url: hook.url },
        ]),
      );
    });

    test('a rejection carries its feedback and no approved value', async () => {
      const { agent, reviewer } = await deployment.project();
      const hook = await receiver();
      const { id } = await agent.submit({ callback_url: hook.url });
      const decided = await reviewer.decide(id, 'rejected', {
        feedback: 'Wrong customer',
        edited_payload: { subject: 'x' },
      });
      expect(decided).toMatchObject({
        decision: 'rejected',
        authorized: false,
        approved_value: null,
        approved_digest: null,
      });
      const { body } = await hook.got();
      expect(body).toMatchObject({
        decision: 'rejected',
        authorized: false,
        was_edited: false,
        feedback: 'Wrong customer',
      });
      expect(body).not.toHaveProperty('approved_value');
    });

    test('of ten approvals and ten rejections at once, one wins and one webhook is sent', async () => {
      const { agent, reviewer } = await deployment.project();
      const hook = await receiver();
      const { id } = await agent.submit({ callback_url: hook.url });
      const answers = await Promise.all(
        Array.from({ length: 20 }, (_, n) =>
          spread(reviewer, n).call('POST', `/reviews/${id}/decide`, {
            decision: n < 10 ? 'approved' : 'rejected',
          }),
        ),
      );
      expect(tally(answers)).toEqual([200, ...Array(19).fill(409)]);
      const { decision } = answers.find(({ status }) => status === 200).body;
      await eventually(async () =>
        expect(await agent.deliveries(`review_id=${id}`)).toMatchObject([{ status: 'delivered' }]),
      );
      expect(hook.requests.map(({ body }) => body.decision)).toEqual([decision]);
    });

    test('twenty creates at once with one idempotency key make one review', async () => {
      const { agent, reviewer } = await deployment.project();
      const request = { template: 'email-review', payload: EMAIL };
      const answers = await Promise.all(
        Array.from({ length: 20 }, (_, n) =>
          spread(agent, n).call('POST', '/reviews', { ...request, idempotency_key: 'k1' }),
        ),
      );
      expect(tally(answers)).toEqual([...Array(19).fill(200), 201]);
      const { items } = await agent.ok('GET', '/reviews');
      expect(new Set(answers.map(({ body }) => body.id))).toEqual(new Set(items.map(({ id }) => id)));
      expect(items).toHaveLength(1);

      await reviewer.decide(items[0].id);
      const again = await agent.call('POST', '/reviews', request, { 'idempotency-key': 'k1' });
      expect(again).toMatchObject({ status: 200, body: { id: items[0].id, status: 'decided' } });
      expect(
        await agent.refusal('POST', '/reviews', { ...request, priority: 'high', idempotency_key: 'k1' }),
      ).toBe('409 idempotency_key_reused');
      const other = await deployment.project();
      expect((await other.agent.call('POST', '/reviews', { ...request, idempotency_key: 'k1' })).status).toBe(
        201,
      );
    });

    test('decisions acknowledged just before a crash are all delivered, each under one id', async () => {
      const { agent, reviewer } = await deployment.project();
      const hook = await receiver();
      hook.respond = () => undefined;
      const reviews = await Promise.all(
        Array.from({ length: 40 }, () => agent.submit({ callback_url: hook.url })),
      );
      await Promise.all(reviews.slice(0, 20).map(({ id }) => reviewer.decide(id)));
      await hook.got(undefined, 20);
      await Promise.all(reviews.slice(20).map(({ id }) => reviewer.decide(id)));
      await Promise.all(deployment.servers.map((server) => server.stop()));
      hook.answerWith(200);
      await deployment.crash();

      await eventually(async () => expect(await agent.deliveries('status=delivered')).toHaveLength(40));
      const pairs = new Set(
        hook.requests.map(({ body, headers }) => `${body.review_id} ${headers['webhook-id']}`),
      );
      expect([...pairs].map((pair) => pair.split(' ')[0]).sort()).toEqual(reviews.map(({ id }) => id).sort());
    });

    test('every mix of filters pages through exactly its matches, newest first', async () => {
      const { admin, agent } = await deployment.project();
      const created = await Promise.all(
        Array.from({ length: 24 }, (_, n) =>
          agent.submit({
            template: n % 2 ? 'email-review' : undefined,
            priority: n % 3 ? 'normal' : 'high',
            assignee: n % 5 ? 'role:admin' : null,
          }),
        ),
      );
      await Promise.all(
        created.slice(0, 12).map(({ id }, n) => admin.decide(id, n < 7 ? 'approved' : 'rejected')),
      );
      await agent.ok('POST', `/reviews/${created[20].id}/cancel`);
      const { items: all } = await agent.ok('GET', '/reviews');
      const from = all[19].created_at;
      const filters = [
        ['status=decided,expired', ({ status }) => status !== 'pending'],
        ['template=email-review', ({ template_slug }) => template_slug === 'email-review'],
        ['priority=normal', ({ priority }) => priority === 'normal'],
        ['decision=approved', ({ decision }) => decision === 'approved'],
        ['assignee=role:admin', ({ assignee }) => assignee === 'role:admin'],
        [`from=${from}`, ({ created_at }) => created_at >= from],
      ];
      for (let mix = 0; mix < 2 ** filters.length; mix++) {
        const chosen = filters.filter((_, bit) => mix & (1 << bit));
        const ids = all.filter((review) => chosen.every(([, passes]) => passes(review))).map(({ id }) => id);
        const query = [...chosen.map(([text]) => text), `limit=2&offset=1&cursor=${ids[0] ?? ''}`].join('&');
        const { items, total, has_more } = await agent.ok('GET', `/reviews?${query}`);
        expect([query, items.map(({ id }) => id), total, has_more]).toEqual([
          query,
          ids.slice(2, 4),
          ids.length,
          ids.length > 4,
        ]);
      }

      const inbox = await person({ admin });
      for (const [query, ...tests] of [
        ['tray=history', filters[0]],
        ['tray=history&template=email-review&outcome=approved', filters[1], filters[3]],
        ['tray=todo', ['', ({ status }) => status === 'pending']],
      ]) {
        const ids = all.filter((review) => tests.every(([, passes]) => passes(review))).map(({ id }) => id);
        const first = await inbox.ok('GET', `/inbox/queue?${query}&limit=2`);
        const rest = await inbox.ok('GET', `/inbox/queue?${query}&cursor=${first.next_cursor}`);
        expect([first.total, rest.total]).toEqual([ids.length, null]);
        expect([...first.items, ...rest.items].map(({ id }) => id).sort()).toEqual(ids.sort());
      }
    });
  },
);
