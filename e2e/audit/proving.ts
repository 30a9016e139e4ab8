import { createHash } from 'node:crypto';
import { EMAIL, eventually, receiver } from '../support/index.js';
import { download, fails, parseLines, saved, succeeds } from './support.js';

export function proving(deployment) {
  test('pages, filters and proofs hold across sealed blocks', async () => {
    const { admin, agent, reviewer } = await deployment.project();
    const early = await download(admin, '/audit/checkpoint');
    const ids = [];
    for (let round = 0; round < 13; round++) {
      const created = await Promise.all(Array.from({ length: 60 }, () => agent.submit()));
      ids.push((await reviewer.decide(created[0].id)).id);
      await deployment.operator.submit();
    }
    const { size } = await admin.ok('GET', '/audit/checkpoint');
    const seen = [];
    for (let cursor = ''; cursor !== null;) {
      const page = await admin.ok('GET', `/audit?limit=100&cursor=${cursor}`);
      expect(page.total).toBe(size);
      seen.push(...page.items.map(({ position }) => position));
      cursor = page.next_cursor;
    }
    const exported = await download(admin, '/audit/export');
    const events = parseLines(exported.text).filter(({ kind }) => kind === 'event');
    expect(seen).toEqual(
      events
        .slice(0, -1)
        .map(({ event }) => event.position)
        .reverse(),
    );
    const decided = await admin.ok(
      'GET',
      '/audit?actor=key:reviewer&action=review.decided&resource_type=review&from=2020-01-01&offset=2',
    );
    expect(decided.items.map(({ resource_id }) => resource_id)).toEqual(ids.toReversed().slice(2));
    expect(decided.total).toBe(13);
    expect((await admin.ok('GET', '/audit?actor=agent&action=review.decided')).total).toBe(0);
    // These times cut through blocks.
    const [from, to] = [events[100].event.at, events[600].event.at];
    expect((await admin.ok('GET', `/audit?action=review.created&from=${from}&to=${to}`)).total).toBe(
      events.filter(({ event: { type, at } }) => type === 'review.opened' && at >= from && at <= to).length,
    );

    for (const id of [ids[0], ids[5], ids[12]])
      await succeeds(['audit', 'verify-receipt', (await download(agent, `/reviews/${id}/receipt`)).file]);
    const proof = await download(admin, `/audit/consistency?from=${JSON.parse(early.text).size}`);
    expect(await succeeds(['audit', 'verify-consistency', proof.file, '--checkpoint', early.file])).toContain(
      'has only grown',
    );
    const forged = JSON.parse(proof.text);
    forged.proof.reverse();
    expect(
      await fails(['audit', 'verify-consistency', saved(JSON.stringify(forged)), '--checkpoint', early.file]),
    ).toContain('does not extend');
    expect(await admin.refusal('GET', '/audit/consistency?from=99999')).toBe(
      '409 log_shorter_than_checkpoint',
    );
  });

  test('an export ends with its own event, verifies, and holds no secret', async () => {
    const { admin, agent, reviewer, secret, agentSecret } = await deployment.project();
    const hook = await receiver();
    hook.answerWith(500, {}, 'the-receivers-reply');
    const payload = `{"big":9007199254740993,\n"odd":"\\u0000\\ud800 é\u2028","long":"${'x'.repeat(20_000)}"}`;
    const { id } = await agent.ok(
      'POST',
      '/reviews',
      `{"payload":${payload},"callback_url":"${hook.url}?token=in-the-url"}`,
    );
    await reviewer.decide(id, 'approved', { feedback: 'a-remark' });
    await eventually(async () =>
      expect((await admin.ok('GET', '/audit?action=delivery.attempt_failed')).total).toBeGreaterThan(0),
    );

    const key = await download(admin.at(deployment.url), '/audit/key');
    const earlier = await download(admin, '/audit/checkpoint');
    const [plain, full] = [
      await download(admin, '/audit/export'),
      await download(admin, '/audit/export?content=true'),
    ];
    expect(plain.text).not.toContain('a-remark');
    expect(parseLines(full.text).map(({ text }) => text)).toContain(payload);
    expect(
      parseLines(plain.text).findLast(({ event }) => event?.type.startsWith('audit.')).event,
    ).toMatchObject({
      type: 'audit.exported',
      actor: { name: 'Administrator' },
      data: { format: 'jsonl', content: false },
    });
    const hashOfKey = createHash('sha256').update(agent.key!).digest('hex');
    for (const hidden of [
      secret,
      agentSecret,
      admin.key,
      agent.key,
      hashOfKey,
      'in-the-url',
      'the-receivers-reply',
    ])
      expect(full.text).not.toContain(hidden);
    for (const { file } of [plain, full]) {
      const printed = await succeeds([
        'audit',
        'verify',
        file,
        '--key',
        key.file,
        '--checkpoint',
        earlier.file,
      ]);
      expect(printed).toContain(`${JSON.parse(key.text).fingerprint} (trusted)`);
    }
    expect(await fails(['audit', 'verify', plain.file, '--key', `sha256:${'0'.repeat(64)}`])).toContain(
      'not by the trusted key',
    );
    const anothers = await download(deployment.operator, '/audit/checkpoint');
    expect(await fails(['audit', 'verify', plain.file, '--checkpoint', anothers.file])).toContain(
      'The checkpoint is of the log',
    );
    const later = await download(admin, '/audit/checkpoint');
    expect(await fails(['audit', 'verify', plain.file, '--checkpoint', later.file])).toContain(
      'has lost events',
    );
    expect(await succeeds(['audit', 'replay', full.file, id])).toContain(payload);
  });

  test('a name that looks like a reference does not bring out another project’s content', async () => {
    const [victim, { admin, key }] = [await deployment.project(), await deployment.project()];
    await victim.agent.submit({ payload: { ...EMAIL, body: 'not-yours' } });
    const [created] = (await victim.admin.ok('GET', '/audit?action=review.created')).items;
    await key(undefined, created.details.header.suggested);
    const { text, file } = await download(admin, '/audit/export?content=true');
    expect(text).toContain(created.details.header.suggested);
    expect(text).not.toContain('not-yours');
    await succeeds(['audit', 'verify', file]);
  });

  test('a receipt proves the decision, decider, policy and digest', async () => {
    const { agent, reviewer, key } = await deployment.project();
    const { id } = await agent.submit();
    expect(await agent.refusal('GET', `/reviews/${id}/receipt`)).toBe('409 review_not_ended');
    const decided = await reviewer.decide(id, 'approved', { edited_payload: { subject: 'Edited' } });
    const { text, file } = await download(await key(['audit:read']), `/reviews/${id}/receipt`);
    const printed = await succeeds(['audit', 'verify-receipt', file]);
    for (const fact of [
      `approved by key:reviewer at ${decided.decided_at}`,
      decided.approved_digest,
      'review_and_edit',
    ])
      expect(printed).toContain(fact);
    for (const [from, to] of [
      ['key\\",\\"id', 'person\\",\\"id'],
      ['Edited', 'Forged'],
      [id, decided.project_id],
    ])
      expect(await fails(['audit', 'verify-receipt', saved(text.replace(from, to))])).toMatch(
        /was changed|not about this review/,
      );
    expect(await (await key(['stats:read'])).refusal('GET', `/reviews/${id}/receipt`)).toBe(
      '403 insufficient_scope',
    );
    expect(await deployment.operator.refusal('GET', `/reviews/${id}/receipt`)).toBe('404 review_not_found');
  });
}
