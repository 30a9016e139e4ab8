import { readFileSync } from 'node:fs';
import { ensureProgram } from '@countersign/testing';
import { launch, UUID } from '../cli/command.js';
import { deployed, eventually, receiver } from '../support/index.js';

const deployment = deployed('one process');
let admin, agent, reviewer;
beforeEach(async () => ({ admin, agent, reviewer } = await deployment.project()));

test('the LangGraph.js graph pauses, redrafts on request, and sends what was approved', async () => {
  const graph = launch(process.execPath, ['examples/langgraph/refund-email.js'], agent);
  const id = await graph.printed(UUID);
  await reviewer.ok('POST', `/reviews/${id}/retry`, { feedback: 'Be kinder.' });
  await eventually(() =>
    reviewer.decide(id, 'approved', { version: 2, edited_payload: { subject: 'Sorry' } }),
  );
  const { code, out } = await graph.ended;
  expect(code).toBe(0);
  expect(out).toMatch(/Sending .*"subject":"Sorry","body":"We are sorry.*\nFinished: approved/);
});

test.each([
  ['approved', 0, true],
  ['rejected', 1, false],
])('the Python script, when %s, exits %i', async (decision, status, sends) => {
  const script = launch(await ensureProgram('python3', 'python3'), ['examples/python/ask.py'], agent);
  await reviewer.decide(await script.printed(UUID), decision);
  const { code, out } = await script.ended;
  expect([code, out.includes('Sending {"to": "customer@example.com"')]).toEqual([status, sends]);
});

test('the n8n recipe’s request calls back once, when the request is settled', async () => {
  const hook = await receiver();
  const [, body] = /```json\n(.*?)```/s.exec(readFileSync('docs/n8n.md', 'utf8'))!;
  const request = body
    .replace('{{ $execution.resumeUrl }}', hook.url)
    .replace(/\{\{ JSON\.stringify.*? \}\}/g, '"text"');
  const { id } = await agent.ok('POST', '/reviews', request);
  await reviewer.decide(id);
  expect((await hook.got()).body).toMatchObject({ type: 'review.decided', authorized: true });
  expect(await agent.deliveries(`review_id=${id}`)).toHaveLength(1);
});

test('the workflow service produces work and has it reviewed', async () => {
  const { code, out, err } = await launch(process.execPath, ['examples/workflow-service/publish.js'], admin)
    .ended;
  expect({ code, err }).toEqual({ code: 0, err: '' });
  expect(out).toMatch(/^completed .*"verdict":"yes"/);
});
