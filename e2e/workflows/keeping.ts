import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { eventually } from '@countersign/testing';
import pg from 'pg';
import { flow, GATED, nthRound, sha256, withWorkflow } from './support.js';

export function keeping(deployment, collector) {
  test('nothing outside the vocabulary, and no secret, reaches a table, a log or a trace', async () => {
    const { agent, prepare } = await withWorkflow(deployment, flow(GATED));
    const run = await prepare();
    const [kept, dropped] = [`kept-${sha256(`a${run.secret}`)}`, `dropped-${sha256(`b${run.secret}`)}`];
    const extra = { document: dropped, [dropped]: { deep: [dropped] } };
    run.work.answerWith(200, {}, dropped);
    await run.start({ input: { ...run.input, ...extra } });
    const { body } = await run.produce({ work_unit_name: kept, answer: dropped, ...extra });
    const invitation = await nthRound(run.reviews, 1);
    for (const words of [{ answer: dropped }, { answer: 'yes', agent_name_sha256: dropped }, dropped]) {
      const refusal = await run.post(invitation, words);
      expect([refusal.status, refusal.text.includes(dropped)]).toEqual([422, false]);
    }
    for (const name of ['ada', 'bo']) await run.review(name, 'yes', { work_unit_name: dropped, ...extra });
    await run.until({ status: 'completed' });
    // Spans leave in order, so once this last request's has arrived, so have the callbacks'.
    const traceId = sha256(run.id).slice(0, 32);
    await agent.call('GET', `/workflow-runs/${run.id}`, undefined, {
      traceparent: `00-${traceId}-${'1'.repeat(16)}-01`,
    });
    const traces = () => collector.requests.map(({ text }) => text);
    await eventually(() =>
      expect(
        traces().some((text) => text.includes(traceId) && text.includes('GET /api/v1/workflow-runs')),
      ).toBe(true),
    );

    const token = new URL(body.callback_url).searchParams.get('token');
    const needles = [kept, dropped, run.secret, sha256(run.secret), token, run.work.url];
    const haystacks = [deployment.output, ...traces(), ...(await everythingStored(deployment))];
    expect(needles.filter((needle) => haystacks.some((stored) => stored.includes(needle)))).toEqual([kept]);
  });
}

/** Every row of every table, or else every file of the embedded database with its write-ahead log. */
async function everythingStored({ env }) {
  if (!env.DATABASE_URL) {
    const contents = [];
    for (const path of await readdir(env.COUNTERSIGN_DATA_DIR, { recursive: true })) {
      // Some are folders, and the running database may have removed a file since it was listed.
      contents.push(await readFile(join(env.COUNTERSIGN_DATA_DIR, path)).catch(() => ''));
    }
    return contents;
  }
  const client = new pg.Client(env.DATABASE_URL);
  await client.connect();
  const { rows } = await client.query(`select schema_to_xml('public', false, false, '')::text as dump`);
  await client.end();
  return [rows[0].dump];
}
