import { EMAIL, eventually, receiver } from '../support/index.js';
import { download, fails, succeeds } from './support.js';

const actions = (page) => page.items.map(({ action }) => action);
const iso = (milliseconds) => new Date(milliseconds).toISOString();

export function searching(deployment) {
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
}
