import { applyPatch } from 'rfc6902';
import { eventually, inBothModes } from '../support/index.js';
import { deliveryScene, mac } from './support.js';

inBothModes({}, (deployment) => {
  const setUp = () => deliveryScene(deployment);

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
    expect(await refusal({ auth_header: 'x-token', auth_value: 'v\r\nx: y' })).toBe('422 validation_failed');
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
      expect((await admin.ok('GET', `/audit?action=callback.replayed&resource_id=${id}`)).items).toHaveLength(
        2,
      ),
    );
  });
});
