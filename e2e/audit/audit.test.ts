import { createHash } from 'node:crypto';
import { EMAIL, eventually, inBothModes, receiver } from '../support/index.js';
import { download, fails, parseLines, saved, sql, succeeds } from './support.js';

const actions = (page) => page.items.map(({ action }) => action);
const iso = (milliseconds) => new Date(milliseconds).toISOString();

inBothModes({}, (deployment) => {
  test('the list filters by action, resource, actor and time, within one project', async () => {
    const { id: projectId, admin, agent, reviewer } = await deployment.project();
    const other = await deployment.project();
    const hook = await receiver();
    const { id } = await agent.submit({ callback_url: hook.url });
    await deployment.advance(60);
    const between = iso(deployment.now() - 1000);
    await reviewer.decide(id);
    const { headers } = await hook.got();
    await admin.ok('POST', `/webhooks/deliveries/${headers['webhook-id']}/resend`);
    const list = (query) => admin.ok('GET', `/audit?${query}`);

    await eventually(async () =>
      expect(actions(await list(`resource_id=${id}`))).toEqual([
        'callback.replayed',
        'review.decided',
        'review.created',
      ]),
    );
    expect(await list('action=review.decided')).toMatchObject({
      total: 1,
      has_more: false,
      items: [
        {
          object: 'audit_event',
          actor: 'key:reviewer',
          resource_type: 'review',
          resource_id: id,
          project_id: projectId,
          details: { decision: { outcome: 'approved' } },
        },
      ],
    });
    expect((await list('action=callback.replayed')).items).toMatchObject([
      { actor: 'key:Administrator', details: { mode: 'resend' } },
    ]);
    expect(actions(await list('resource_type=key'))).toEqual(['key.issued', 'key.issued', 'key.issued']);
    expect(actions(await list('actor=KEY:x'))).toEqual([]);
    expect(actions(await list('actor=key:agent'))).toEqual(['review.created']);
    expect(actions(await list('actor=Agent'))).toEqual(['review.created']);
    expect(actions(await list('actor=system:agent'))).toEqual([]);
    expect(actions(await list(`resource_type=review&to=${between}`))).toEqual(['review.created']);
    expect(actions(await list(`action=review.created,review.decided&from=${between}`))).toEqual([
      'review.decided',
    ]);
    expect((await other.admin.ok('GET', `/audit?resource_id=${id}`)).total).toBe(0);
    expect(await agent.refusal('GET', '/audit')).toBe('403 insufficient_scope');
    expect(await admin.refusal('GET', '/audit?from=yesterday')).toBe('422 validation_failed');
  });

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

  test('the API and a replay show the same past, for any kind of stream', async () => {
    const { admin, agent, reviewer } = await deployment.project();
    const hook = await receiver();
    const { id, created_at } = await agent.submit({ callback_url: hook.url });
    await deployment.advance(10);
    await reviewer.ok('POST', `/reviews/${id}/retry`, { feedback: 'Shorter' });
    await agent.ok('PUT', `/reviews/${id}`, { payload: { ...EMAIL, body: 'Sent.' }, version: 1 });
    await reviewer.decide(id);
    const stops = (await admin.ok('GET', `/audit?resource_id=${id}`)).items
      .map(({ position }) => position)
      .reverse();
    const past = await Promise.all(
      stops.map((position) => admin.ok('GET', `/audit/as-of/${id}?position=${position}`)),
    );
    expect(past.map(({ review }) => [review.status, review.payload.body])).toEqual([
      ['pending', EMAIL.body],
      ['awaiting_iteration', EMAIL.body],
      ['pending', 'Sent.'],
      ['decided', 'Sent.'],
    ]);
    expect(past[3].review).toEqual(await admin.review(id));
    expect(await admin.ok('GET', `/audit/as-of/${id}?at=${created_at}`)).toEqual(past[0]);
    expect(await admin.refusal('GET', `/audit/as-of/${id}?position=${stops[0] - 1}`)).toBe(
      '404 not_yet_created',
    );
    expect(await deployment.operator.refusal('GET', `/audit/as-of/${id}`)).toBe('404 resource_not_found');
    const deliveryId = (await hook.got()).headers['webhook-id'];
    await eventually(async () =>
      expect((await admin.ok('GET', `/audit/as-of/${deliveryId}`)).state.status).toBe('delivered'),
    );

    const { file } = await download(admin, '/audit/export');
    const replay = async (...options) =>
      JSON.parse(await succeeds(['audit', 'replay', file, id, ...options]));
    expect(await replay('--position', `${stops[1]}`)).toMatchObject({
      state: past[1].state,
      view: { status: 'awaiting_iteration' },
    });
    expect((await replay('--at', created_at)).state).toEqual(past[0].state);
    expect(await fails(['audit', 'replay', file, id, '--position', '1'])).toContain('did not exist then');
  });

  test('a key learns no answer before its undo window ends', async () => {
    const { admin, agent, reviewer } = await deployment.project();
    await admin.ok('PUT', '/settings/project', { default_policy: { undo_seconds: 600 } });
    const { id } = await agent.submit({ template: undefined });
    await reviewer.decide(id, 'rejected', { feedback: 'not-yet-final' });
    const everything = async () => {
      const paths = ['/audit', '/audit/events.csv', `/audit/as-of/${id}`, '/audit/export?content=true'];
      return (await Promise.all(paths.map((path) => download(admin, path)))).map(({ text }) =>
        /rejected"|not-yet-final/.test(text.replace(/decision_value\W+rejected/g, '')),
      );
    };
    expect(await everything()).toEqual([false, false, false, false]);
    expect(await admin.refusal('GET', `/reviews/${id}/receipt`)).toBe('409 review_not_ended');
    const { file } = await download(admin, '/audit/export');
    expect(await succeeds(['audit', 'replay', file])).toContain('1 answer that could still be undone');

    await deployment.advance(601);
    await agent.wait(id);
    expect(await everything()).toEqual([true, true, true, true]);
    expect(actions(await admin.ok('GET', `/audit?resource_id=${id}`))).toEqual([
      'review.decided',
      'review.answered',
      'review.created',
    ]);
  });

  test('the CSV has the filtered events, and is an event itself', async () => {
    const { admin, key } = await deployment.project();
    const { id, created_at } = await (await key(undefined, 'x;=1+1')).submit();
    const { text, headers } = await admin.call('GET', '/audit/events.csv?action=review.created');
    const [columns, row, end] = text.split('\r\n');
    expect(headers.get('content-type')).toBe('text/csv; charset=utf-8');
    expect([columns, end]).toEqual([
      'position,created_at,action,actor,resource_type,resource_id,details',
      '',
    ]);
    expect(row).toContain(`"${created_at}","review.created","key:x;'=1+1","review","${id}"`);
    expect((await admin.ok('GET', '/audit?action=audit.exported')).items).toMatchObject([
      { details: { format: 'csv' } },
    ]);
  });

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

  if (deployment.mode !== 'services') return;
  const database = (statements) => sql(deployment.env.DATABASE_URL, statements);

  test('events are sealed without anyone asking', async () => {
    const { id, agent } = await deployment.project();
    await agent.submit();
    const [{ count }] = await database(`select count(*) from events where project_id = '${id}'`);
    await eventually(async () =>
      expect(await database(`select size from audit_heads where project_id = '${id}'`)).toEqual([
        { size: count },
      ]),
    );
  });

  test('a rewrite in the database is caught at once, and by an earlier checkpoint if it is sealed again', async () => {
    const { id: projectId, admin, agent, reviewer } = await deployment.project();
    const { id } = await reviewer.decide((await agent.submit()).id, 'rejected');
    const earlier = await download(admin, '/audit/checkpoint');
    await database(`
      set session_replication_role = replica;
      update events set data = replace(data::text, '"outcome":"rejected"', '"outcome":"approved"')::json where stream_id = '${id}'`);
    expect(await fails(['audit', 'verify', (await download(admin, '/audit/export')).file])).toContain(
      'do not match this checkpoint',
    );
    expect(await admin.refusal('GET', `/reviews/${id}/receipt`)).toBe('409 audit_log_damaged');

    // A round of sealing that was already under way can put the head back.
    const resealed = await eventually(async () => {
      await database(`delete from audit_heads where project_id = '${projectId}'`);
      const { file } = await download(admin, '/audit/export');
      await succeeds(['audit', 'verify', file]);
      return file;
    });
    expect(await fails(['audit', 'verify', resealed, '--checkpoint', earlier.file])).toContain(
      'History was rewritten',
    );
    const proof = await download(admin, `/audit/consistency?from=${JSON.parse(earlier.text).size}`);
    expect(await fails(['audit', 'verify-consistency', proof.file, '--checkpoint', earlier.file])).toContain(
      'does not extend',
    );
  });
});
