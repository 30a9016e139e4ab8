import { eventually } from '@countersign/testing';
import { call, flow, outcome, signature, UNGATED, withWorkflow } from './support.js';

const NO_AGENTS = { agents: [] };
const NAMED = { work_unit_name: 'draft-1' };

export function calling(deployment) {
  test.concurrent('ungated steps run in order, each with a signed call and its static payload', async () => {
    const payload = '{"z":9007199254740993,"a":["\\u0000"]}';
    const source = flow(
      call('minimum_reviews=0', `payload ${payload}`),
      call('minimum_reviews=0, work_unit_name="fixed"'),
    );
    const { id, start } = await withWorkflow(deployment, source, NO_AGENTS);
    const run = await start();
    const { body, text, headers } = await run.produce();
    expect(body).toEqual({
      instance_uuid: run.id,
      project_uuid: id,
      template_name: 'flow',
      step_id: 'thens[0]',
      callback_url: expect.stringContaining(
        `${deployment.url}/webhooks/projects/${id}/workflows/callback/${run.id}?token=`,
      ),
      payload: expect.anything(),
    });
    expect(text).toContain(`"payload":${payload}`);
    const timestamp = headers['x-autopoetic-timestamp'];
    expect(Math.abs(timestamp - deployment.now() / 1000)).toBeLessThan(300);
    expect(headers['x-autopoetic-signature']).toBe(signature(run.secret, timestamp, text));

    const second = await run.work.got(undefined, 2);
    expect(second.body).toMatchObject({ step_id: 'thens[1]', payload: {} });
    expect(outcome(await run.post(second, ''))).toBe('200');
    await run.until({
      status: 'completed',
      exception: null,
      work_units: [
        { name: 'draft-1', verdict: null, confidence: null, reviews: 0 },
        { name: 'fixed', verdict: null, confidence: null, reviews: 0 },
      ],
    });
    expect(run.reviews.requests).toEqual([]);
  });

  test.concurrent('a callback needs a fresh signature and its own round’s token', async () => {
    const { start } = await withWorkflow(deployment, flow(UNGATED, UNGATED), NO_AGENTS);
    const [run, other] = await Promise.all([start(), start()]);
    const received = await run.work.got();
    const [path, query] = received.body.callback_url.split('?');
    const foreign = (await other.work.got()).body.callback_url.split('?')[1];
    for (const [options, expected] of [
      [{ secret: other.secret }, '401 invalid_signature'],
      [{ headers: { 'X-Autopoetic-Signature': '' } }, '401 invalid_signature'],
      [{ headers: { 'X-Autopoetic-Timestamp': 'now' } }, '401 invalid_signature'],
      [{ age: 301 }, '401 stale_signature'],
      [{ age: -400 }, '401 stale_signature'],
      [{ url: path }, '401 invalid_round_token'],
      [{ url: `${path}?${foreign}` }, '401 invalid_round_token'],
      [{ url: `${path}?${query.replace('=1.', '=2.')}` }, '401 invalid_round_token'],
    ])
      expect(outcome(await run.post(received, NAMED, options))).toBe(expected);
    await run.until({ exception: null, steps: [{ rounds: [{ answered_at: null, refused_callbacks: 0 }] }] });
    expect(outcome(await run.post(received, `\uFEFF${JSON.stringify(NAMED)}\r\n`, { age: 200 }))).toBe('200');

    // The first round's URL cannot answer the second.
    expect((await run.post(received, NAMED)).body).toMatchObject({ round: 1, repeated: true });
    expect(outcome(await run.post(received, { work_unit_name: 'other' }))).toBe('409 round_already_answered');
    await run.until({ status: 'running', current_step_id: 'thens[1]', work_units: [{ name: 'draft-1' }] });
  });

  test.concurrent('work with no name is refused and recorded, and the round stays open', async () => {
    const run = await (await withWorkflow(deployment, flow(UNGATED), NO_AGENTS)).start();
    const received = await run.work.got();
    for (const [words, code] of [
      [{}, 'missing_work_unit_name'],
      [{ work_unit_name: ' ' }, 'invalid_work_unit_name'],
      [{ work_unit_name: 'a\u0000b' }, 'invalid_work_unit_name'],
      [{ ...NAMED, agent_name_sha256: 'writer' }, 'invalid_agent'],
      ['done!', 'invalid_callback'],
    ]) {
      expect(outcome(await run.post(received, words))).toBe(`422 ${code}`);
      expect(await run.read()).toMatchObject({ status: 'running', exception: { code, step_id: 'thens[0]' } });
    }
    await run.produce();
    await run.until({
      status: 'completed',
      exception: null,
      steps: [{ rounds: [{ refused_callbacks: 5 }] }],
    });
  });

  test.concurrent('a reply other than 2xx fails the step at once, and a branch can recover', async () => {
    const source = flow(call('minimum_reviews=0', `on failure { ${UNGATED} then continue }`));
    const { agent, prepare } = await withWorkflow(deployment, source, NO_AGENTS);
    const [failing, recovering] = await Promise.all([prepare(), prepare()]);
    failing.work.answerWith(503);
    recovering.work.respond = (response, { body }) =>
      response.writeHead(body.step_id === 'thens[0]' ? 302 : 202).end();
    await Promise.all([failing.start(), recovering.start()]);

    const exception = { code: 'call_refused', message: expect.stringContaining('503') };
    await failing.until({ status: 'failed', exception });
    expect(await agent.deliveries(`run_id=${failing.id}`)).toMatchObject([
      { status: 'failed', attempts: 1 },
      { status: 'failed', attempts: 1 },
    ]);
    const fallback = await recovering.work.got(undefined, 2);
    expect(fallback.body.step_id).toBe('thens[0].on_failure[0]');
    await recovering.post(fallback, NAMED);
    await recovering.until({ status: 'completed', steps: [{ outcome: 'failure' }, { outcome: 'yes' }] });
  });

  test.concurrent.each([200, 500])(
    'an answer that arrives before the service replies %d stands',
    async (status) => {
      const { agent, prepare } = await withWorkflow(deployment, flow(UNGATED, UNGATED), NO_AGENTS);
      const run = await prepare();
      const held = [];
      run.work.respond = (response, { body }) =>
        body.step_id === 'thens[0]' ? held.push(response) : response.end();
      await run.start();
      await run.produce();
      held.forEach((response) => response.writeHead(status).end());
      await eventually(async () => {
        const statuses = (await agent.deliveries(`run_id=${run.id}`)).map(({ status }) => status);
        expect(statuses).toEqual(['delivered', expect.not.stringMatching('pending')]);
      });
      await run.produce();
      await run.until({ status: 'completed', exception: null });
    },
  );

  test.concurrent('a call with no reply is tried again, until its run is cancelled', async () => {
    const { agent, prepare } = await withWorkflow(deployment, flow(UNGATED), NO_AGENTS);
    const run = await prepare();
    run.work.respond = (response) => response.destroy();
    await run.start();
    const [first, second] = [await run.work.got(), await run.work.got(undefined, 2)];
    expect(second.text).toBe(first.text);
    await agent.ok('POST', `/workflow-runs/${run.id}/cancel`);
    await eventually(async () =>
      expect(await agent.deliveries(`run_id=${run.id}`)).toMatchObject([{ status: 'suppressed' }]),
    );
  });
}
