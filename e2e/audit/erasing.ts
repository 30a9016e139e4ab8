import { EMAIL, eventually, receiver } from '../support/index.js';
import { download, saved, succeeds } from './support.js';

export function erasing(deployment) {
  test('erasure removes every copy, and the log still verifies and replays', async () => {
    const { admin, agent, reviewer } = await deployment.project();
    const hook = await receiver();
    hook.answerWith(500, {}, 'personal reply');
    const { id } = await agent.submit({
      payload: { ...EMAIL, body: 'personal body' },
      title: 'personal title',
      callback_url: hook.url,
    });
    expect(await admin.refusal('POST', `/reviews/${id}/erase`)).toBe('409 review_not_settled');
    await reviewer.decide(id, 'approved', {
      feedback: 'personal remark',
      edited_payload: { subject: 'personal edit' },
    });
    const deliveryId = (await hook.got()).headers['webhook-id'];
    const earlier = await download(admin, '/audit/export?content=true');
    expect(earlier.text).toContain('personal remark');
    expect(await agent.refusal('POST', `/reviews/${id}/erase`)).toBe('403 insufficient_scope');
    expect(await deployment.operator.refusal('POST', `/reviews/${id}/erase`)).toBe('404 review_not_found');

    await Promise.all([admin.ok('POST', `/reviews/${id}/erase`), admin.ok('POST', `/reviews/${id}/erase`)]);
    expect(await agent.review(id)).toMatchObject({
      erased: true,
      decision: 'approved',
      payload: null,
      feedback: null,
      callback_url: null,
    });
    expect((await admin.ok('GET', '/audit?action=review.erased')).items).toMatchObject([
      { actor: 'key:Administrator' },
    ]);
    await eventually(async () =>
      expect((await admin.ok('GET', `/audit/as-of/${deliveryId}`)).state.erased).toBe(true),
    );
    expect(await admin.refusal('POST', `/webhooks/deliveries/${deliveryId}/resend`)).toBe(
      '410 review_erased',
    );
    const paths = [
      '/audit/export?content=true',
      `/reviews/${id}/receipt`,
      `/webhooks/deliveries/${deliveryId}`,
      `/reviews/${id}/versions`,
    ];
    const [exported, receipt, ...others] = await Promise.all(paths.map((path) => download(admin, path)));
    for (const { text } of [exported, receipt, ...others]) expect(text).not.toContain('personal');
    const lastLine = saved(earlier.text.trimEnd().split('\n').at(-1)!);
    const replayed = await succeeds(['audit', 'replay', exported.file, id, '--checkpoint', lastLine]);
    expect(JSON.parse(replayed).state.erased).toBe(true);
    expect(await succeeds(['audit', 'verify-receipt', receipt.file])).toContain('Erased');
  });

  test('retention erases what has been settled for long enough, and nothing else', async () => {
    const [limited, unlimited] = [await deployment.project(), await deployment.project()];
    const settled = async ({ agent, reviewer }) => (await reviewer.decide((await agent.submit()).id)).id;
    const [old, kept, late, open] = await Promise.all([
      settled(limited),
      settled(unlimited),
      limited.agent.submit(),
      limited.agent.submit(),
    ]);
    await limited.admin.ok('PUT', '/settings/project', { retention_days: 2 });
    await deployment.advance(86_400);
    await limited.reviewer.decide(late.id);
    await deployment.advance(86_400 + 60);
    await eventually(async () => expect((await limited.agent.review(old)).erased).toBe(true));
    expect((await limited.admin.ok('GET', '/audit?action=review.erased')).items).toMatchObject([
      { actor: 'system:retention', resource_id: old },
    ]);
    for (const review of [
      unlimited.agent.review(kept),
      limited.agent.review(late.id),
      limited.agent.review(open.id),
    ])
      expect((await review).payload).toEqual(EMAIL);
  });
}
