import { step } from '../guards/world.js';
import { monitored } from '../people/support.js';
import { Api, EMAIL, eventually, openStream, receiver } from '../support/index.js';
import type { Deployment } from '../support/index.js';
import { MEMBERS, missing, WEBHOOK_MEMBERS } from './gatewerk-members.js';

const TIME = expect.stringMatching(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/);

function is(kind: keyof typeof MEMBERS, value) {
  expect({ [kind]: missing(MEMBERS[kind], value) }).toEqual({ [kind]: [] });
  return value;
}

export function gatewerkClients(deployment: Deployment) {
  let project, admin: Api, agent: Api, reviewer: Api;
  beforeEach(async () => ({ admin, agent, reviewer } = project = await deployment.project()));

  const created = async (api: Api, path: string, body?: object) => {
    const answer = await api.call('POST', path, body);
    expect([answer.status, answer.body.error]).toEqual([201, undefined]);
    return answer.body;
  };
  const items = async (path: string) => is('list', await admin.ok('GET', path)).items;

  test('key information, errors and limits', async () => {
    const scopes = `reviews:create reviews:read reviews:decide templates:read templates:write feedback:read
      audit:read stats:read notes:read notes:write`;
    expect(await admin.ok('GET', '/auth/key-info')).toMatchObject({
      object: 'key_info',
      scopes: expect.arrayContaining(scopes.split(/\s+/)),
      prefix: expect.any(String),
    });
    const answers = await Promise.all([
      agent.call('POST', '/reviews', { template: 'none', payload: {} }),
      agent.call('GET', '/reviews?limit=101'),
      new Api(agent.url, `gwk_${'0'.repeat(64)}`).call('GET', '/reviews'),
      agent.call('GET', '/stats'),
      agent.call('GET', '/reviews/gw_rev_abcdefghijklmnopqrstuvwx'),
    ]);
    expect(
      answers.map(({ status, body }) => `${status} ${is('error', body.error).type} ${body.error.code}`),
    ).toEqual([
      '400 invalid_request template_not_found',
      '422 invalid_request validation_failed',
      '401 authentication_error invalid_api_key',
      '403 forbidden insufficient_scope',
      '404 not_found review_not_found',
    ]);
    expect(answers[1].body.error.details).toEqual([
      { path: 'limit', code: 'invalid', message: expect.any(String) },
    ]);
  });

  test('creating, reading and listing reviews', async () => {
    const [{ id: template }] = await items('/templates');
    const echoed = {
      payload: EMAIL,
      priority: 'critical',
      actions: ['approve', 'reject'],
      confidence: 0.4,
      irreversibility: 'costly_reversible',
      oversight: 'blocking',
      assignee: 'lead@example.com',
      metadata: { run: 7 },
      idempotency_key: 'once',
      trace_url: 'https://example.com/trace',
      max_iterations: 2,
    };
    const request = { ...echoed, template, timeout: { action: 'auto_reject', seconds: 60 } };
    const review = is('review', await created(agent, '/reviews', request));
    expect(review).toMatchObject({
      ...echoed,
      object: 'review',
      template: null,
      decision: null,
      current_version: 1,
      iteration_count: 0,
      timeout_action: 'auto_reject',
      timeout_seconds: 60,
      created_at: TIME,
      expires_at: TIME,
    });
    expect(await agent.call('POST', '/reviews', request)).toMatchObject({
      status: 200,
      body: { id: review.id },
    });
    const read = is('embeddedTemplate', is('review', await agent.review(review.id)).template);
    expect(read.fields.flatMap((field) => missing('name label type', field))).toEqual([]);

    const newer = await agent.submit();
    const ids = async (query) => (await items(`/reviews?${query}`)).map((item) => is('review', item).id);
    expect(await ids('status=pending&template=email-review')).toEqual([newer.id, review.id]);
    for (const query of ['limit=1&offset=1', 'priority=critical', 'assignee=lead@example.com'])
      expect(await ids(query)).toEqual([review.id]);
    expect(await ids('status=archived')).toEqual([]);
  });

  test('a request may list actions that its template does not have', async () => {
    const { id } = await agent.submit({ actions: ['approve', 'reject', 'edit'] });
    expect((await reviewer.decide(id)).decision).toBe('approved');
  });

  test('changes, versions and the decision, with its frame, feedback, delivery, audit and counts', async () => {
    const [hook, stream] = await Promise.all([receiver(), openStream(agent)]);
    const { id, template_id } = await agent.submit({ callback_url: hook.url });
    const at = `/reviews/${id}`;
    const retry = () =>
      reviewer.ok('POST', `${at}/retry`, { feedback: 'Shorter.', prompt_edit: 'Be brief.' });
    expect(await agent.refusal('PUT', at, { payload: EMAIL, version: 1 })).toBe('409 not_awaiting_changes');
    expect(await reviewer.refusal('POST', `${at}/cancel-request`)).toBe('409 action.status_not_allowed');
    expect(await reviewer.refusal('POST', `${at}/action`, { action_id: 'none' })).toBe(
      '400 action.unknown_action',
    );
    expect((await retry()).status).toBe('awaiting_iteration');
    expect(await reviewer.refusal('POST', `${at}/decide`, { decision: 'approved' })).toBe(
      '409 review_awaiting_changes',
    );
    expect((await reviewer.ok('POST', `${at}/cancel-request`)).status).toBe('pending');
    await retry();
    expect(await agent.ok('PUT', at, { payload: EMAIL, version: 1 })).toMatchObject({
      status: 'pending',
      current_version: 2,
      iteration_count: 1,
    });
    expect((await items(`${at}/versions`)).map((item) => is('version', item).version)).toEqual([2, 1]);

    const decide = (more) => reviewer.refusal('POST', `${at}/decide`, { decision: 'approved', ...more });
    expect(await decide({ version: 1 })).toBe('409 version_mismatch');
    expect(await decide({ edited_payload: { to: 'me@example.com' } })).toBe('400 field_not_editable');
    const said = { feedback: 'Good.', prompt_edit: 'Keep it.', action_value: 'send', action_label: 'Send' };
    const approved_value = { ...EMAIL, subject: 'Sorry' };
    const answer = { ...said, edited_payload: approved_value, reviewer: 'lead@example.com', version: 2 };
    const result = { ...said, decision: 'approved', approved_value, decided_at: TIME };
    expect(await reviewer.decide(id, 'edited', answer)).toMatchObject({
      ...result,
      status: 'decided',
      decided_by: answer.reviewer,
    });
    expect(await decide({})).toBe('409 review_already_decided');

    const { headers, body } = await hook.got('review.decided');
    expect(body).toMatchObject({
      ...result,
      was_edited: true,
      reviewer: answer.reviewer,
      suggested_value: EMAIL,
    });
    expect(headers).toMatchObject({
      'x-webhook-event': 'review.decided',
      'x-webhook-id': headers['webhook-id'],
    });
    expect(is('frame', await stream.got('review.decided'))).toMatchObject({
      decision: 'approved',
      decided_at: TIME,
    });
    stream.close();
    expect(
      (await items('/feedback?template=email-review&outcome=approved')).map((item) => is('feedback', item)),
    ).toMatchObject([{ review_id: id, approved_value, was_edited: true, feedback: 'Good.' }]);
    const during = 'from=2020-01-01T00:00:00.000Z&to=2100-01-01T00:00:00.000Z';
    const [delivery] = await eventually(async () => {
      const found = await items(
        `/webhooks/deliveries?review_id=${id}&status=delivered&event_type=review.decided&${during}`,
      );
      expect(found).toHaveLength(1);
      return found;
    });
    expect(is('delivery', delivery)).toMatchObject({
      id: headers['webhook-id'],
      url: hook.url,
      max_attempts: 5,
    });
    const [entry] = await items(
      `/audit?action=review.decided&resource_type=review&resource_id=${id}&${during}`,
    );
    expect(await items(`/audit?action=review.decided&actor=${is('audit', entry).actor}`)).toEqual([entry]);
    expect(is('stats', await admin.ok('GET', '/stats'))).toMatchObject({
      by_status: { decided: 1 },
      by_decision: { approved: 1 },
      by_template: [{ template_slug: 'email-review', count: 1 }],
      reviews_per_day: [{ date: expect.any(String), count: 1 }],
    });
    expect(await admin.ok('GET', `/templates/${template_id}/stats`)).toMatchObject({
      total_reviews: 1,
      approval_rate: 100,
    });
  });

  test('templates, their actions and links', async () => {
    const fields = [{ name: 'tone', type: 'select', label: 'Tone', options: ['warm'] }];
    const made = is('template', await created(admin, '/templates', { slug: 'tone', name: 'Tone', fields }));
    expect(made).toMatchObject({
      status: 'active',
      fields: [{ editable: false }],
      actions: [
        { id: 'approve', kind: 'decision', decision_value: 'approved' },
        { id: 'reject', requires_feedback: true },
      ],
    });
    const at = `/templates/${made.id}`;
    expect(await admin.ok('PUT', at, { enable_review_links: true })).toMatchObject({
      name: 'Tone',
      enable_review_links: true,
    });
    is('template', await agent.ok('GET', at));

    const { id } = await agent.submit({ template: 'tone', payload: { tone: 'warm' } });
    const reject = { action_id: 'reject' };
    expect(await reviewer.refusal('POST', `/reviews/${id}/action`, reject)).toBe(
      '400 action.feedback_required',
    );
    const link = await created(admin, `/reviews/${id}/token`, { expiryHours: 1 });
    expect(link).toMatchObject({
      object: 'review_token',
      review_id: id,
      expires_at: TIME,
      url: `/r/${link.token}`,
    });
    expect((await agent.review(id)).status).toBe('awaiting_external');
    expect(await admin.ok('DELETE', at)).toEqual({ object: 'template', id: made.id, deleted: true });
  });

  test('a monitored action is for people to settle', async () => {
    const { id, status } = await monitored(project, (await receiver()).url);
    expect(status).toBe('monitoring');
    expect(await reviewer.refusal('POST', `/reviews/${id}/veto`, { note: 'No.' })).toBe(
      '403 human_actor_required',
    );
    expect(await reviewer.refusal('POST', `/reviews/${id}/decide`, { decision: 'approved' })).toBe(
      '409 monitoring_requires_veto_or_confirm',
    );
  });

  test('chains', async () => {
    const hook = await receiver();
    const steps = [
      step('lead'),
      step('boss', { assignee: { kind: 'role', role: 'admin' }, depends_on: ['lead'] }),
    ];
    const definition = { version: '1.0', mode: 'sequential', name: 'Two', steps };
    const request = { definition, initial_payload: EMAIL, callback_url: hook.url, metadata: { run: 7 } };
    expect(
      await agent.refusal('POST', '/chain-runs', {
        ...request,
        definition: { ...definition, mode: 'parallel' },
      }),
    ).toBe('422 validation_failed');
    const run = is('run', await created(agent, '/chain-runs', request));
    expect(run).toMatchObject({
      status: 'active',
      rejection_policy: 'terminate',
      steps: [{ status: 'active' }, { status: 'pending', review_id: null }],
    });
    await reviewer.decide(run.step_1_review_id);
    const next = (await hook.got('chain.next_step_ready')).body;
    expect(next.previous_step_id).toBe(run.step_1_review_id);
    const other = await project.key(['reviews:decide']);
    expect(
      await other.refusal('POST', `/reviews/${next.next_review_id}/decide`, { decision: 'approved' }),
    ).toBe('403 chain_step_not_authorized');
    await admin.decide(next.next_review_id, 'rejected');
    is('transcript', (await hook.got('chain.rejected')).body.transcript[0]);
    const ended = is('run', await agent.ok('GET', `/reviews/${run.step_1_review_id}/chain`));
    expect(ended).toMatchObject({ status: 'rejected', current_step_number: 1 });
    expect(ended.steps.map((each) => is('step', each).decision)).toEqual(['approved', 'rejected']);

    const unwanted = await created(agent, '/chain-runs', request);
    expect(await agent.ok('POST', `/chain-runs/${unwanted.id}/abort`)).toMatchObject({
      status: 'aborted',
      skipped: 2,
    });
    expect(await agent.review(unwanted.step_1_review_id)).toMatchObject({
      status: 'expired',
      decision: null,
    });
    expect(await agent.refusal('GET', `/reviews/${(await agent.submit()).id}/chain`)).toBe(
      '404 review_not_in_chain',
    );
  });

  test('notes', async () => {
    const { id, template_id } = await agent.submit();
    const attachments = [{ target_kind: 'review', target_id: id }];
    expect((await agent.call('POST', '/notes', { body: 'Mine', is_shared: false })).status).toBe(422);
    const note = is(
      'note',
      await created(agent, '/notes', { body: 'Seen.', tags: ['a'], is_shared: true, attachments }),
    );
    const at = `/notes/${note.id}`;
    const filters = `project_id=${project.id}&author_id=${note.author_id}&is_shared=true&tags=a&attached_to_kind=review&attached_to_id=${id}&has_attachments=true&limit=5`;
    for (const query of ['', filters])
      expect(await items(`/notes?${query}`)).toEqual([await agent.ok('GET', at)]);
    expect(await agent.ok('GET', `/notes/tags?project_id=${project.id}`)).toEqual({ items: ['a'] });
    const change = { updated_at: note.updated_at, body: 'Seen twice.' };
    expect((await agent.ok('PATCH', at, change)).body).toBe('Seen twice.');
    expect(await agent.refusal('PATCH', at, change)).toBe('409 stale_updated_at');
    const attached = is(
      'attachment',
      await created(agent, `${at}/attachments`, { target_kind: 'template', target_id: template_id }),
    );
    for (const path of [`${at}/attachments/${attached.id}`, at])
      expect((await agent.call('DELETE', path)).status).toBe(204);
  });

  test('a ticket lasts a minute, and a bad one is refused', async () => {
    expect(await agent.call('POST', '/events/ticket')).toMatchObject({
      status: 200,
      body: { expires_in: 60 },
    });
    expect((await new Api(agent.url).call('GET', '/events/stream?ticket=bad')).status).toBe(401);
  });

  // e2e/guards holds the real bodies to the document.
  test('each webhook always has the members that receivers read', async () => {
    const { webhooks } = await agent.ok('GET', '/openapi.json');
    const absent = Object.entries(WEBHOOK_MEMBERS).flatMap(([event, names]) => {
      const { required } = webhooks[event].post.requestBody.content['application/json'].schema;
      return names.split(/\s+/).flatMap((name) => (required.includes(name) ? [] : `${event} ${name}`));
    });
    expect(absent).toEqual([]);
  });
}
