import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { answerCall } from '@countersign/sdk';
import { freePort, temporaryFolder } from '@countersign/testing';
import { deployed, EMAIL, eventually, receiver } from '../support/index.js';
import { cli, cliJson, start, UUID } from './command.js';

const deployment = deployed('one process');
let admin, agent, reviewer, agentSecret;
beforeEach(async () => ({ admin, agent, reviewer, agentSecret } = await deployment.project()));

function saved(name, content) {
  const file = join(temporaryFolder(), name);
  writeFileSync(file, content);
  return file;
}

describe('ask --wait', () => {
  test.each([
    ['approve', 0, '{"question":"Deploy?"}\n', 'Approved by'],
    ['reject', 2, '', 'Rejected by'],
    ['request-changes', 4, '', 'Changes were requested'],
  ])('after "reviews %s" exits %i', async (verb, code, out, words) => {
    const asking = start(agent, 'ask', 'Deploy?', '--wait');
    expect((await cli(reviewer, 'reviews', verb, await asking.printed(UUID), '-m', 'Because')).code).toBe(0);
    expect(await asking.ended).toEqual({ code, out, err: expect.stringMatching(`${words}.*: Because`) });
  });

  test('exits 3 when the time runs out', async () => {
    expect(await cli(agent, 'ask', 'Deploy?', '--wait', '--timeout', '1s')).toMatchObject({
      code: 3,
      out: '',
    });
  });

  test('withdraws the review when it is interrupted', async () => {
    const asking = start(agent, 'ask', 'Deploy?', '--wait');
    const id = await asking.printed(UUID);
    asking.child.kill('SIGINT');
    expect((await asking.ended).code).toBe(130);
    expect((await agent.review(id)).closed_reason).toBe('cancelled');
  });

  test.each(['--help', '--version', ' '])('does not exit 0 for the question "%s"', async (question) => {
    expect((await cli(agent, 'ask', question, '--wait')).code).toBe(1);
  });
});

test('a payload stays exact through a resubmission, an edit and a redemption', async () => {
  const id = (await cli(agent, 'ask', 'Send?', '-t', 'email-review', '-p', JSON.stringify(EMAIL))).out.trim();
  await reviewer.ok('POST', `/reviews/${id}/retry`, { feedback: 'Add the order' });
  const input = '\uFEFF{"body": "a", "order": 18446744073709551617}\r\n';
  expect((await cli({ ...agent, input }, 'reviews', 'resubmit', id, '-p', '@-')).code).toBe(0);
  expect((await cli(reviewer, 'reviews', 'approve', id, '--version', '1')).err).toContain('version_mismatch');
  await cliJson(reviewer, 'reviews', 'approve', id, '--version', '2', '--edit', '{"body":"b"}');
  const out = '{"body":"b","order":18446744073709551617}\n';
  expect(await cli(agent, 'reviews', 'wait', id)).toMatchObject({ code: 0, out });
  expect(await cli(agent, 'reviews', 'redeem', id)).toMatchObject({ code: 0, out });
  expect(await cli(agent, 'reviews', 'redeem', id)).toMatchObject({ code: 1, out: '' });
});

test('text from the server cannot drive the terminal', async () => {
  const text = 'a\x1b[2J\x9b1m\r\n\u202eb\x7f';
  const { id } = await agent.submit({ title: text, payload: { body: text } });
  await reviewer.decide(id, 'rejected', { feedback: text });
  for (const args of [['list'], ['get', id], ['wait', id], ['get', id, '--json']]) {
    const { out, err } = await cli(agent, 'reviews', ...args);
    expect(out + err).toContain('a\\u001b[2J\\u009b1m');
    expect((out + err).replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
  }
  expect((await cliJson(agent, 'reviews', 'get', id)).title).toBe(text);
});

test('failures have their own exit codes, and name the cause', async () => {
  const absent = { url: `http://127.0.0.1:${await freePort()}`, key: 'k' };
  for (const [who, args, code, cause] of [
    [{}, ['reviews', 'list'], 1, 'Set COUNTERSIGN_API_KEY'],
    [{ ...agent, url: 'localhost:4700' }, ['reviews', 'list'], 1, 'COUNTERSIGN_URL must be'],
    [agent, ['ask', 'Go?', '-p', 'file.json'], 1, 'put @ before its name'],
    [agent, ['reviews', 'get', 'none', '--json'], 1, '{"error":{"code":"review_not_found"'],
    [absent, ['reviews', 'list'], 5, `Could not reach Countersign at ${absent.url}`],
    [agent, ['keys', 'list'], 6, 'admin'],
  ]) {
    expect(await cli(who, ...args)).toEqual({ code, out: '', err: expect.stringContaining(cause) });
  }
});

test('a key is issued, listed and revoked', async () => {
  const { id, key } = await cliJson(admin, 'keys', 'create', 'ci', '--scopes', 'reviews:read, stats:read');
  expect((await cliJson({ ...admin, key }, 'keys', 'current')).scopes).toEqual([
    'reviews:read',
    'stats:read',
  ]);
  await cli(admin, 'keys', 'revoke', id);
  expect((await cli(admin, 'keys', 'list')).out).toMatch(new RegExp(`${id} +ci .* revoked`));
});

describe('templates apply', () => {
  const yaml = (slug, more = '') => `slug: ${slug}\nname: N\nfields:\n  - {name: a, type: text}\n${more}`;

  test('takes YAML, and its own JSON output', async () => {
    const first = await cliJson(admin, 'templates', 'apply', 'examples/templates/deploy.yaml');
    expect(first).toMatchObject({ slug: 'deploy', timeout_seconds: 3600, fields: { 1: { editable: true } } });
    const exported = saved('deploy.json', (await cli(admin, 'templates', 'get', 'deploy', '--json')).out);
    const { revision, updated_at, ...same } = first;
    expect(await cliJson(admin, 'templates', 'apply', exported)).toMatchObject(same);
  });

  test.each(['\r\n', '\r'])('takes several documents, with a byte-order mark and %j', async (ending) => {
    const file = saved('t.yml', `\uFEFF---\n${yaml('one')}---\n${yaml('two')}---\n`.replaceAll('\n', ending));
    expect((await cli(admin, 'templates', 'apply', file)).out).toMatch(/^Applied one .*\nApplied two .*\n$/);
  });

  test.each([
    ['t.yaml', yaml('b', 'timeout: 60'), 'timeout is not a template setting'],
    ['t.yaml', yaml('b', '  - {name: b, type: text, locked: no}'), 'fields[1].locked is not'],
    ['t.yaml', yaml('b', 'auto_approve: no'), 'auto_approve must be'],
    ['t.yaml', yaml('b', 'name: Again'), 'must be unique at line 5'],
    ['t.yaml', yaml('good'), 'good is defined twice'],
    ['t.yaml', '# Nothing yet', 'no template in it'],
    ['t.yaml', Buffer.from(`\uFEFF${yaml('b')}`, 'utf16le'), 'not UTF-8'],
    ['t.json', '{"slug": "a", "slug": "b"}', 'appears twice'],
  ])('applies nothing when a file is wrong: %#', async (name, content, cause) => {
    const result = await cli(
      admin,
      'templates',
      'apply',
      saved('good.yaml', yaml('good')),
      saved(name, content),
    );
    expect(result).toEqual({ code: 1, out: '', err: expect.stringContaining(cause) });
    expect(result.err).toContain(name);
  });
});

test('workflow check needs no server, and points at the fault', async () => {
  const valid = await cli({}, 'workflow', 'check', 'examples/workflows/reviewed-publish.workflow');
  expect(valid).toMatchObject({ code: 0, out: expect.stringContaining('reviewed_publish v1 is valid') });
  const file = saved('w.workflow', 'new workflow "w" v1\n  then cal "webhook_call"');
  expect(await cli({}, 'workflow', 'check', file)).toMatchObject({
    code: 1,
    out: expect.stringContaining(`${file}:2:8: `),
  });
});

test('a workflow is applied and run, and its exit code follows the verdict', async () => {
  await cliJson(admin, 'workflows', 'apply', 'examples/workflows/reviewed-publish.workflow');
  const critics = ['a', 'b', 'c', 'd', 'e'];
  await cliJson(admin, 'workflows', 'add-agent', 'a', '--competencies', 'editorial');
  for (const name of critics.slice(1))
    await admin.ok('POST', '/agents', { name, competencies: ['editorial'] });
  const [hook, secret] = [await receiver(), 's'.repeat(32)];
  hook.respond = (response, { body }) => {
    response.end();
    const asked = body.payload.answered_by;
    return answerCall(
      body,
      asked ? { answer: 'no', agent: critics[asked.length] } : { work_unit_name: 'w' },
      secret,
    );
  };
  const input = JSON.stringify({ url: hook.url, reviewer_url: hook.url, secret });
  const { code, out } = await cli(
    { ...agent, input },
    'workflows',
    'run',
    'reviewed_publish',
    '-i',
    '@-',
    '-w',
  );
  expect([code, out]).toEqual([2, expect.stringMatching(/v1: rejected\n.*\nno .* w\n$/)]);
  expect((await cli(agent, 'workflows', 'runs', '--status', 'rejected')).out).toContain(
    'reviewed_publish v1',
  );
  expect((await cli(agent, 'workflows', 'agents')).out).toMatch(/\na +0\.\d\d ± .* editorial/);
});

test('listen verifies webhooks and callbacks, and refuses what is unsigned', async () => {
  const webhooks = start(admin, 'listen', '--port', '0');
  const callbacks = start({ env: { COUNTERSIGN_WEBHOOK_SECRET: agentSecret } }, 'listen', '--port', '0');
  const [url, v1Url] = await Promise.all([webhooks, callbacks].map(({ printed }) => printed(/http:\S+/)));
  await reviewer.decide((await agent.submit({ callback_url: url })).id);
  await webhooks.printed(/verified {2}review\.decided/);
  const { review_id } = await agent.ok('POST', '~/v1/reviews', { title: 'Go?', callback: { url: v1Url } });
  await reviewer.decide(review_id);
  await callbacks.printed(/verified {2}review\.resolved/);
  expect((await fetch(url, { method: 'POST', body: '{}' })).status).toBe(401);
  await webhooks.printed(/REFUSED .* header is missing/);
});

test('a delivery is listed and resent', async () => {
  const hook = await receiver();
  const { id } = await agent.submit({ callback_url: hook.url });
  await reviewer.decide(id);
  const first = (await hook.got()).headers['webhook-id'];
  await eventually(async () =>
    expect((await cli(agent, 'deliveries', 'list', '--review', id)).out).toContain(
      `${first}  review.decided  delivered`,
    ),
  );
  await cliJson(admin, 'deliveries', 'resend', first);
  expect((await hook.got('review.decided', 2)).body.replay_of).toBe(first);
});
