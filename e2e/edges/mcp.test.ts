import { spawnSync } from 'node:child_process';
import { freePort } from '@countersign/testing';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { Api, deployed, EMAIL } from '../support/index.js';

const deployment = deployed('services', { services: ['review-api', 'review-api'] });

const BRIDGE = ['bin/countersign.js', 'mcp'];
const bridgeEnv = ({ url, key }: Api) => ({ COUNTERSIGN_URL: url, COUNTERSIGN_API_KEY: key });

const TRANSPORTS = {
  // Each message goes to the other replica.
  'Streamable HTTP': ({ url, key }: Api) => {
    let sent = 0;
    return new StreamableHTTPClientTransport(new URL(`${url}/mcp`), {
      requestInit: { headers: { authorization: `Bearer ${key}` } },
      fetch: (_url, init) => fetch(`${deployment.running('review-api')[sent++ % 2].url}/mcp`, init),
    });
  },
  stdio: (api: Api) =>
    new StdioClientTransport({ command: process.execPath, args: BRIDGE, env: bridgeEnv(api) }),
};

const clients: Client[] = [];
afterEach(() => Promise.all(clients.splice(0).map((client) => client.close())));

const toolCall = (name: string, args: string) =>
  `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"${name}","arguments":${args}}}`;

const bridged = (api: Api, input: string) =>
  spawnSync(process.execPath, BRIDGE, { env: bridgeEnv(api), input, encoding: 'utf8' }).stdout;

describe.each(Object.entries(TRANSPORTS))('the official client over %s', (_name, transport) => {
  async function connect(api: Api) {
    const client = new Client({ name: 'test', version: '1' });
    clients.push(client);
    await client.connect(transport(api));
    const use = async (name: string, args: Record<string, unknown> = {}, options = {}) => {
      const { content, isError } = await client.callTool({ name, arguments: args }, undefined, options);
      return { ...JSON.parse(content[0].text), ...(isError && { isError }) };
    };
    return { client, use, tools: async () => (await client.listTools()).tools };
  }

  test('asks, revises and gets an approval, then learns from it', async () => {
    const { agent, reviewer } = await deployment.project();
    const { use } = await connect(agent);
    const { templates } = await use('list_templates');
    expect(templates[0].slug).toBe('email-review');
    expect(templates[0].fields).toContainEqual(expect.objectContaining({ name: 'subject', editable: true }));

    const created = await use('request_review', { template: 'email-review', payload: EMAIL });
    const { review_id } = created;
    expect(created).toEqual({
      review_id,
      status: 'pending',
      authorized: false,
      current_version: 1,
      next: 'Not settled yet: call wait_for_review.',
    });
    expect(await use('wait_for_review', { review_id, timeout: 0 })).toEqual(created);

    const changes = use('wait_for_review', { review_id });
    await reviewer.ok('POST', `/reviews/${review_id}/retry`, { feedback: 'Say when.' });
    expect(await changes).toMatchObject({ status: 'awaiting_iteration', feedback: 'Say when.' });
    const payload = { ...EMAIL, body: 'It arrives on Friday.' };
    await use('resubmit_review', { review_id, payload, version: 1 });
    expect(await use('get_review', { review_id })).toMatchObject({ status: 'pending', payload });

    const decision = use('wait_for_review', { review_id });
    await reviewer.decide(review_id, 'approved', { edited_payload: { subject: 'Friday' } });
    expect(await decision).toMatchObject({
      authorized: true,
      approved_value: { ...payload, subject: 'Friday' },
    });
    expect((await use('query_feedback', { outcome: 'edited', limit: 1 })).items).toMatchObject([
      { review_id, decision: 'approved', edited_payload: { subject: 'Friday' } },
    ]);
  });

  test('cancels, reads refusals as results, and can give up on a wait', async () => {
    const { agent } = await deployment.project();
    const { use } = await connect(agent);
    const { review_id } = await use('request_review', { payload: { step: 'deploy' } });
    await expect(use('wait_for_review', { review_id }, { timeout: 100 })).rejects.toThrow('timed out');
    expect(await use('cancel_review', { review_id })).toMatchObject({
      closed_reason: 'cancelled',
      next: 'Not approved: do not go ahead.',
    });
    expect(await use('request_review', { payload: 'text' })).toEqual({
      isError: true,
      error: { code: 'validation_failed', message: 'payload must be a JSON object.' },
    });
    expect((await use('get_review')).error.message).toContain('review_id is required');
    await expect(use('decide_review', { review_id })).rejects.toThrow('no such tool');
  });

  test('offers only what the key may do, and never a way to decide', async () => {
    const { admin, reviewer } = await deployment.project();
    const all = await (await connect(admin)).tools();
    expect(all.map(({ name }) => name).join(' ')).toBe(
      'request_review wait_for_review get_review resubmit_review cancel_review list_templates query_feedback',
    );
    expect(all[3].inputSchema.required).toEqual(['review_id', 'payload', 'version']);
    const { tools, use } = await connect(reviewer);
    expect((await tools()).map(({ name }) => name)).toEqual(['wait_for_review', 'get_review']);
    expect((await use('request_review', { payload: {} })).error.code).toBe('insufficient_scope');
  });

  test('is told why a key is refused', async () => {
    await expect(connect(new Api(deployment.url, 'wrong'))).rejects.toThrow('unknown or revoked');
  });
});

test('a payload stays exact in both directions, on both transports', async () => {
  const { agent } = await deployment.project();
  const payload = '{"b":9007199254740993,"2":1.10,"__proto__":"\\u0000\\ud800"}';
  const senders = [
    async (line) => (await agent.call('POST', '~/mcp', line)).text,
    async (line) => bridged(agent, `${line}\r\n`),
  ];
  for (const send of senders) {
    const use = async (name, args) => JSON.parse(await send(toolCall(name, args))).result.content[0].text;
    const { review_id } = JSON.parse(await use('request_review', `{"payload":${payload}}`));
    expect(await use('get_review', JSON.stringify({ review_id }))).toContain(`"payload":${payload}`);
  }
});

test('refuses other sites’ pages, batches and duplicate keys', async () => {
  const { agent } = await deployment.project();
  const list = toolCall('list_templates', '{}');
  const foreign = await agent.call('POST', '~/mcp', list, { origin: 'https://example.com' });
  expect(foreign.body.error.code).toBe('origin_not_allowed');
  expect(await agent.refusal('POST', '~/mcp', `[${list}]`)).toBe('400 malformed_request');
  const twice = toolCall('request_review', '{"payload":{"a":1,"a":2}}');
  expect(await agent.refusal('POST', '~/mcp', twice)).toBe('422 duplicate_key');
  expect((await agent.call('GET', '~/mcp')).status).toBe(405);
});

test('the bridge explains a bad line and a server that is away, and carries on', async () => {
  const away = new Api(`http://127.0.0.1:${await freePort()}`, 'key');
  const lines = bridged(away, `not json\n\n${toolCall('list_templates', '{}')}\n`)
    .trim()
    .split('\n');
  expect(lines.map((line) => JSON.parse(line))).toMatchObject([
    { id: null, error: { code: -32700 } },
    { id: 1, error: { message: expect.stringContaining('Check COUNTERSIGN_URL') } },
  ]);
});
