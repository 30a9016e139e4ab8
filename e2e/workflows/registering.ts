import { call, example, flow, GATED, outcome, UNGATED, withWorkflow } from './support.js';

const NO_AGENTS = { agents: [] };

export function registering(deployment) {
  test.concurrent('a version never changes, and a run keeps the one that it started with', async () => {
    const { admin, agent, start } = await withWorkflow(deployment, flow(UNGATED), NO_AGENTS);
    const register = async (source) => outcome(await admin.call('POST', '/workflows', { source }));
    const old = await start();
    expect(await register(`\uFEFF# saved on Windows\r\n${flow(UNGATED)}\r\n`)).toBe('200');
    expect(await register(flow(UNGATED, UNGATED))).toBe('409 workflow_version_exists');
    const second = flow(UNGATED, UNGATED).replace('v1', 'v2');
    const raced = await Promise.all([1, 2, 3, 4].map(() => register(second)));
    expect(raced.sort()).toEqual(['200', '200', '200', '201']);

    await old.produce();
    await old.until({ status: 'completed', version: 1 });
    await (await start()).until({ version: 2 });
    await (await start({ version: 1 })).until({ version: 1 });
    expect(await agent.ok('GET', '/workflows/flow')).toMatchObject({ version: 2, source: second });
    expect((await agent.ok('GET', '/workflows?name=flow')).items.map(({ version }) => version)).toEqual([
      2, 1,
    ]);
    for (const path of ['/workflows/flow?version=3', '/workflows/other', '/workflows/a%00b'])
      expect(await agent.refusal('GET', path)).toBe('404 workflow_not_found');
  });

  test.concurrent('a faulty workflow is refused with each line and column', async () => {
    const { admin, agent } = await deployment.project();
    const source = flow(call('minimum_reviews=3, maximum_reviews=2'), call('minimum_review=1'));
    const { status, body } = await admin.call('POST', '/workflows', { source });
    expect([status, body.error.code]).toEqual([422, 'invalid_workflow']);
    expect(body.error.details).toMatchObject([
      { line: 2, column: 26, message: expect.stringContaining('could never resolve') },
      { line: 3, column: 37, message: expect.stringContaining('Did you mean `minimum_reviews`?') },
    ]);
    for (const odd of ['\u0000', '\ud800', flow(call('minimum_reviews=0, work_unit_name="\\u0000"'))])
      expect(await admin.refusal('POST', '/workflows', { source: odd })).toBe('422 invalid_workflow');
    expect((await agent.call('POST', '/workflows', { source: flow(UNGATED) })).status).toBe(403);
    expect((await admin.ok('GET', '/workflows')).items).toEqual([]);
  });

  test.concurrent('a run needs its URLs and a passphrase of 32 bytes', async () => {
    const { agent, prepare } = await withWorkflow(deployment, example('reviewed-publish'), NO_AGENTS);
    const { input } = await prepare();
    const start = (change) =>
      agent.call('POST', '/workflows/reviewed_publish/runs', { input: { ...input, ...change } });
    for (const [change, param] of [
      [{ secret: 'x'.repeat(31) }, 'input.secret'],
      [{ secret: undefined }, 'input.secret'],
      [{ reviewer_url: undefined }, 'input.reviewer_url'],
      [{ url: 7 }, 'input.url'],
    ])
      expect(await start(change)).toMatchObject({ status: 422, body: { error: { param } } });
    const { body } = await start({ url: 'ftp://127.0.0.1/work' });
    expect(body.error).toMatchObject({ code: 'callback_url_not_allowed', param: 'input.url' });
    expect((await agent.ok('GET', '/workflow-runs')).items).toEqual([]);
    expect(await start({ secret: 'é'.repeat(16) })).toMatchObject({
      status: 201,
      body: { status: 'running' },
    });
  });

  test.concurrent('one idempotency key starts one run', async () => {
    const { agent, prepare } = await withWorkflow(deployment, flow(UNGATED), NO_AGENTS);
    const run = await prepare();
    const start = (input) => agent.call('POST', '/workflows/flow/runs', { input, idempotency_key: 'once' });
    const replies = await Promise.all(Array.from({ length: 6 }, () => start(run.input)));
    expect(replies.map(outcome).sort()).toEqual(['200', '200', '200', '200', '200', '201']);
    expect(new Set(replies.map(({ body }) => body.instance_uuid)).size).toBe(1);
    expect(outcome(await start({ ...run.input, secret: 'y'.repeat(32) }))).toBe('409 idempotency_key_reused');
    await run.produce();
    expect(run.work.requests).toHaveLength(1);
  });

  test.concurrent('runs are listed and cancelled, within their own project', async () => {
    const { admin, agent, reviewer, start } = await withWorkflow(deployment, flow(UNGATED), NO_AGENTS);
    await admin.ok('POST', '/workflows', { source: flow(GATED).replace('flow"', 'other"') });
    const [done, cancelled, running] = [await start(), await start(), await start()];
    await done.produce();
    const received = await cancelled.work.got();
    const cancel = (run, api = agent) => api.call('POST', `/workflow-runs/${run.id}/cancel`);

    expect((await cancel(cancelled, reviewer)).status).toBe(403);
    expect((await cancel(cancelled)).body).toMatchObject({
      status: 'cancelled',
      steps: [{ outcome: 'cancelled' }],
    });
    expect(outcome(await cancel(cancelled))).toBe('200');
    expect(outcome(await cancel(done))).toBe('409 run_ended');
    expect(outcome(await cancelled.post(received, { work_unit_name: 'late' }))).toBe('409 round_closed');

    const list = async (query, api = agent) =>
      (await api.ok('GET', `/workflow-runs?${query}`)).items.map(({ instance_uuid }) => instance_uuid);
    expect(await list('workflow=flow')).toEqual([running.id, cancelled.id, done.id]);
    expect(await list(`limit=1&cursor=${running.id}`)).toEqual([cancelled.id]);
    expect(await list('status=completed')).toEqual([done.id]);
    expect(await list('workflow=other')).toEqual([]);

    const stranger = (await deployment.project()).admin;
    expect(await list('', stranger)).toEqual([]);
    expect(outcome(await cancel(running, stranger))).toBe('404 workflow_run_not_found');
    for (const id of [running.id, 'nonsense'])
      expect(await stranger.refusal('GET', `/workflow-runs/${id}`)).toBe('404 workflow_run_not_found');
  });
}
