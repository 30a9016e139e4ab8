import { deployed, EMAIL, eventually, inBothModes, receiver, Api } from '../support/index.js';

const ALL_TYPES = {
  text: ['a', 1],
  markdown: ['# a', []],
  json: [{ a: [1] }],
  image: ['https://example.com/a.png', 'a.png'],
  video: ['https://example.com/a.mp4', 7],
  number: [1.5, '1.5'],
  boolean: [true, 'true'],
  select: ['x', 'z'],
  buttons: ['y', 'z'],
  date: ['2027-01-31', '31/01/2027'],
  url: ['https://example.com', 'example'],
};
const nestedTo = (depth) => '['.repeat(depth) + ']'.repeat(depth);

inBothModes({}, (deployment) => {
  async function withTemplate(fields, more = {}) {
    const project = await deployment.project();
    const template = await project.admin.ok('POST', '/templates', { slug: 't', name: 'T', fields, ...more });
    return { ...project, template };
  }

  test('an edit to one of four fields returns all four with their types', async () => {
    const payload = { name: 'a', count: 3, urgent: false, tags: ['x', null] };
    const types = { name: 'text', count: 'number', urgent: 'boolean', tags: 'json' };
    const { agent, reviewer } = await withTemplate(
      Object.entries(types).map(([name, type]) => ({ name, type, editable: true })),
    );
    const { id } = await agent.submit({ template: 't', payload });
    const decided = await reviewer.decide(id, 'edited', { edited_payload: { count: 4 } });
    expect(decided).toMatchObject({ decision: 'approved', was_edited: true, suggested_value: payload });
    expect([decided.approved_value, decided.edited_payload]).toEqual([
      { ...payload, count: 4 },
      { count: 4 },
    ]);
  });

  test('an edit cannot change a locked field, add a key or break a type', async () => {
    const { agent, reviewer } = await deployment.project();
    const { id } = await agent.submit({ payload: { ...EMAIL, extra: 1 } });
    for (const [edit, status] of [
      [{ to: 'other@example.com' }, 400],
      [{ bcc: 'x' }, 400],
      [{ extra: 2 }, 400],
      [{ subject: 5 }, 422],
    ]) {
      const answer = await reviewer.call('POST', `/reviews/${id}/decide`, {
        decision: 'approved',
        edited_payload: edit,
      });
      expect(answer.status).toBe(status);
      expect(answer.body.error.message).toContain(`edited_payload.${Object.keys(edit)[0]}`);
    }
    expect(
      await reviewer.refusal('POST', `/reviews/${id}/decide`, { decision: 'approved', edited_paylod: {} }),
    ).toBe('422 validation_failed');
    expect((await agent.review(id)).status).toBe('pending');
    const unchanged = await reviewer.decide(id, 'approved', { edited_payload: { ...EMAIL, extra: 1 } });
    expect(unchanged).toMatchObject({
      was_edited: false,
      edited_payload: null,
      approved_value: { extra: 1 },
    });
  });

  test('big numbers, key order, NUL, lone surrogates and __proto__ come back exactly, beside an edit', async () => {
    const { agent, reviewer } = await deployment.project();
    const hook = await receiver();
    const odd = String.raw`"a\u0000b\ud800c"`;
    const rest = String.raw`"2":9007199254740993,"1":1.10e400,"__proto__":{"x":-0},"body":${odd}}`;
    const request = `{"template":"email-review","callback_url":"${hook.url}","title":${odd},"idempotency_key":${odd},"subject_key":${odd},"metadata":{${odd}:${odd}},"payload":{"subject":"s",${rest}}`;
    const { id } = await agent.ok('POST', '/reviews', request);
    await reviewer.ok(
      'POST',
      `/reviews/${id}/decide`,
      `{"decision":"approved","feedback":${odd},"edited_payload":{"subject":${odd}}}`,
    );
    const polled = await agent.call('GET', `/reviews/${id}`);
    for (const { text } of [polled, await hook.got()]) {
      expect(text).toContain(`"suggested_value":{"subject":"s",${rest}`);
      expect(text).toContain(`"approved_value":{"subject":${odd},${rest}`);
      expect(text).toContain(`"feedback":${odd}`);
    }
    expect(polled.text).toContain(`"metadata":{${odd}:${odd}}`);
  });

  test('each of the eleven field types checks its values, and a required field must be there', async () => {
    const fields = Object.keys(ALL_TYPES).map((type) => ({
      name: type,
      type,
      options: ['x', { value: 'y' }],
      required: type === 'text',
    }));
    const { agent } = await withTemplate(fields);
    const good = Object.fromEntries(Object.entries(ALL_TYPES).map(([type, [value]]) => [type, value]));
    expect((await agent.submit({ template: 't', payload: good })).payload).toEqual(good);
    const bad = [
      ...Object.entries(ALL_TYPES).filter(([, values]) => values.length > 1),
      ['text', [null, null]],
    ];
    for (const [type, [, value]] of bad) {
      const answer = await agent.call('POST', '/reviews', {
        template: 't',
        payload: { ...good, [type]: value },
      });
      expect([answer.status, answer.body.error.param]).toEqual([422, `payload.${type}`]);
    }
  });

  test('without a template the fields come from the payload and are locked', async () => {
    const { agent, reviewer } = await deployment.project();
    const { id, template_fields } = await agent.ok('POST', '/reviews', {
      payload: { question: 'Deploy?', replicas: 3 },
    });
    expect(template_fields).toMatchObject([
      { name: 'question', type: 'text', editable: false },
      { name: 'replicas', type: 'number' },
    ]);
    expect(
      await reviewer.refusal('POST', `/reviews/${id}/decide`, {
        decision: 'approved',
        edited_payload: { replicas: 1 },
      }),
    ).toBe('400 field_not_editable');
  });

  test('fields are frozen at creation, and a deleted template’s reviews can still be decided', async () => {
    const { admin, agent, reviewer, template } = await withTemplate([
      { name: 'a', type: 'text', editable: true },
    ]);
    const { id } = await agent.submit({ template: template.id, payload: { a: 'x' } });
    expect(await admin.refusal('POST', '/templates', { slug: 't', name: 'T', fields: template.fields })).toBe(
      '409 slug_taken',
    );
    expect(
      await admin.ok('PUT', `/templates/${template.id}`, { fields: [{ name: 'a', type: 'text' }] }),
    ).toMatchObject({ name: 'T', revision: 2 });
    expect(await admin.ok('DELETE', `/templates/${template.id}`)).toEqual({
      object: 'template',
      id: template.id,
      deleted: true,
    });
    expect(await agent.refusal('POST', '/reviews', { template: 't', payload: {} })).toBe(
      '400 template_not_found',
    );
    expect((await reviewer.decide(id, 'approved', { edited_payload: { a: 'y' } })).approved_value).toEqual({
      a: 'y',
    });
  });

  test.each([
    ['{"payload":', '400 invalid_json'],
    [Buffer.from('{"payload":{"a":"\xff"}}', 'latin1'), '400 invalid_encoding'],
    ['[]', '422 validation_failed'],
    ['{}', '422 validation_failed'],
    ['{"payload":{"a":1,"\\u0061":2}}', '422 duplicate_key'],
    [`{"payload":{"a":${nestedTo(63)}}}`, '422 nesting_too_deep'],
    [nestedTo(400_000), '422 nesting_too_deep'],
    [
      JSON.stringify({ payload: Object.fromEntries(Array.from({ length: 201 }, (_, n) => [n, n])) }),
      '422 too_many_fields',
    ],
    [JSON.stringify({ payload: { a: 'x'.repeat(2 ** 20) } }), '413 payload_too_large'],
    ['{"payload":{},"timeout":{"seconds":0}}', '422 validation_failed'],
    ['{"payload":{},"callbackUrl":"https://example.com"}', '422 validation_failed'],
    ['{"payload":{},"timeout":{"seconds":1,"action":"auto_approve"}}', '403 timeout_approval_not_allowed'],
  ])('bad request %# is refused and changes nothing', async (body, refusal) => {
    const { agent } = await deployment.project();
    expect(await agent.refusal('POST', '/reviews', body)).toBe(refusal);
    expect((await agent.ok('GET', '/reviews')).total).toBe(0);
  });

  test('a body saved with a byte-order mark and CRLF, or sent as a form, reads like a clean one', async () => {
    const { agent } = await deployment.project();
    const body = `\ufeff{\r\n"payload": {"a": ${nestedTo(62)}}\r\n}\r\n`;
    const answer = await agent.call('POST', '/reviews', body, {
      'content-type': 'application/x-www-form-urlencoded',
    });
    expect(answer.text).toContain(`"payload":{"a": ${nestedTo(62)}}`);
  });

  test('keys are scoped, revocable and confined to their project, and none approves its own request', async () => {
    const { admin, agent, reviewer } = await deployment.project();
    const other = await deployment.project();
    const { id } = await admin.submit();
    const approve = (api) => api.refusal('POST', `/reviews/${id}/decide`, { decision: 'approved' });
    expect(await approve(new Api(deployment.url))).toBe('401 missing_api_key');
    expect(await approve(agent)).toBe('403 insufficient_scope');
    expect(await approve(admin)).toBe('403 self_review');
    expect(await approve(other.admin)).toBe('404 review_not_found');
    expect(await other.admin.refusal('POST', '/projects', { name: 'Mine' })).toBe('403 operator_required');
    await admin.ok('DELETE', `/settings/api-keys/${(await reviewer.ok('GET', '/auth/key-info')).id}`);
    expect(await approve(reviewer)).toBe('401 invalid_api_key');
    expect((await admin.call('GET', '/settings/api-keys')).text).not.toContain(agent.key);
  });

  test('assignment and the list of actions are enforced', async () => {
    const { agent, reviewer, key } = await deployment.project();
    const named = await key(['reviews:decide'], 'named');
    const { id } = await agent.submit({ assignee: 'key:named', actions: ['approve'] });
    expect(
      await reviewer.refusal('POST', `/reviews/${id}/decide`, {
        decision: 'approved',
        reviewer: 'key:named',
      }),
    ).toBe('403 not_assignee');
    expect(await named.refusal('POST', `/reviews/${id}/decide`, { decision: 'rejected' })).toBe(
      '400 action.unknown_action',
    );
    expect(await named.decide(id)).toMatchObject({ decided_by: 'key:named', decided_by_verified: true });
  });

  test('lists filter, and page by offset and by cursor', async () => {
    const { agent, reviewer } = await deployment.project();
    const ids = [];
    for (let n = 0; n < 7; n++)
      ids.unshift(
        (
          await agent.submit({
            priority: n < 2 ? 'high' : 'normal',
            assignee: n === 3 ? 'A@example.com' : null,
          })
        ).id,
      );
    await reviewer.decide(ids[0]);
    const list = async (query) => {
      const page = await agent.ok('GET', `/reviews?${query}`);
      return { ...page, items: page.items.map(({ id }) => id) };
    };
    const first = await list('limit=3');
    expect(first).toMatchObject({
      object: 'list',
      items: ids.slice(0, 3),
      has_more: true,
      total: 7,
      total_capped: false,
    });
    expect((await list(`limit=3&cursor=${first.next_cursor}`)).items).toEqual(ids.slice(3, 6));
    expect(await list('limit=3&offset=6')).toMatchObject({ items: ids.slice(6), has_more: false });
    expect(await list('status=pending&template=email-review')).toMatchObject({
      items: ids.slice(1),
      total: 6,
    });
    expect(await list('status=pending,decided&priority=high')).toMatchObject({
      items: ids.slice(5),
      total: 2,
    });
    expect(await list('assignee=a@example.com')).toMatchObject({ items: [ids[3]], total: 1 });
    expect(await list('template=missing')).toMatchObject({ items: [], total: 0 });
    expect(await agent.refusal('GET', '/reviews?limit=101')).toBe('422 validation_failed');
  });

  test('the feedback query and the stats report what was decided', async () => {
    const { admin, agent, reviewer } = await deployment.project();
    const [edited, rejected, approved] = [
      await agent.submit(),
      await agent.submit(),
      await agent.submit(),
      await agent.submit(),
    ];
    await reviewer.decide(edited.id, 'approved', { edited_payload: { subject: 'Better' } });
    await reviewer.decide(rejected.id, 'rejected', { feedback: 'No' });
    await reviewer.decide(approved.id);
    expect(
      (await agent.ok('GET', '/feedback?template=email-review')).items.map((item) => item.review_id),
    ).toEqual([approved.id, rejected.id, edited.id]);
    expect((await agent.ok('GET', '/feedback?outcome=edited')).items).toMatchObject([
      {
        object: 'feedback',
        template: 'email-review',
        original_payload: EMAIL,
        was_edited: true,
        edited_payload: { subject: 'Better' },
      },
    ]);
    expect(await admin.ok('GET', '/stats')).toMatchObject({
      total: 4,
      by_status: { decided: 3, pending: 1 },
      by_decision: { approved: 2, rejected: 1 },
      by_template: [{ template_slug: 'email-review', count: 4 }],
      reviews_per_day: [{ date: edited.created_at.slice(0, 10), count: 4 }],
      avg_review_time_ms: expect.any(Number),
    });
    expect(await admin.ok('GET', `/templates/${edited.template_id}/stats`)).toMatchObject({
      total_reviews: 4,
      approval_rate: 66.7,
    });
  });
});

describe.each(['one process', 'services'])('with default settings, as %s', (mode) => {
  const deployment = deployed(mode, {
    services: ['review-api'],
    env: { COUNTERSIGN_CALLBACK_ALLOW: undefined, COUNTERSIGN_RATE_LIMIT: '5' },
  });

  test('a callback to a private address is refused with the name of the setting that allows it', async () => {
    const { agent } = await deployment.project();
    for (const callback_url of [
      'http://127.0.0.1:9/hook',
      'https://localhost/hook',
      'https://[::ffff:127.0.0.1]/',
    ]) {
      const { status, body } = await agent.call('POST', '/reviews', { payload: {}, callback_url });
      expect([status, body.error]).toMatchObject([
        400,
        { code: 'callback_url_not_allowed', param: 'callback_url' },
      ]);
      expect(body.error.message).toContain('COUNTERSIGN_CALLBACK_ALLOW');
    }
  });

  test('a key over its rate gets 429 with Retry-After, and other keys do not', async () => {
    const { agent, reviewer } = await deployment.project();
    const answers = await Promise.all(Array.from({ length: 100 }, () => agent.call('GET', '/auth/key-info')));
    expect(answers.find(({ status }) => status === 429)?.headers.get('retry-after')).toBe('1');
    expect((await reviewer.call('GET', '/auth/key-info')).status).toBe(200);
    await eventually(() => agent.ok('GET', '/auth/key-info'));
  });
});
