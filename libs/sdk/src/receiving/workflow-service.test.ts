import { once } from 'node:events';
import { createServer } from 'node:http';
import { eventually } from '@countersign/testing';
import { passphraseFingerprint, signatures } from '../shared.js';
import { readSigned } from './read-signed.js';
import { verifyWorkflowCall } from './verify.js';
import { agentId, workService } from './workflow-service.js';

const PASSPHRASE = 'p'.repeat(32);
const RUN = '0198a000-0000-7000-8000-000000000001';
const servers = [];
afterEach(() => servers.splice(0).forEach((server) => server.close().closeAllConnections()));

async function serve(handler) {
  const server = createServer(handler);
  servers.push(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${server.address().port}/`;
}

/** The other side of a round: it calls, and takes answers, failing with each of `statuses` first. */
async function round(handler, statuses = []) {
  const answers = [];
  const callback_url = await serve(async (request, response) => {
    answers.push(verifyWorkflowCall(await readSigned(request), PASSPHRASE));
    response.writeHead(statuses.shift() ?? 200).end('{}');
  });
  const url = await serve(handler);
  const call = async (passphrase = PASSPHRASE, instance_uuid = RUN) => {
    const message = {
      id: '',
      timestamp: Math.floor(Date.now() / 1000),
      body: JSON.stringify({ instance_uuid, callback_url }),
    };
    const headers = {
      'x-autopoetic-timestamp': `${message.timestamp}`,
      'x-autopoetic-signature': signatures.workflow(passphraseFingerprint(passphrase), message),
    };
    return (await fetch(url, { method: 'POST', headers, body: message.body })).status;
  };
  return { call, answers };
}

test('a repeated call works once, and its answer holds only names and outlasts an outage', async () => {
  let runs = 0;
  const work = () => ({ work_unit_name: `w${++runs}`, agent: 'writer', draft: 'private' });
  const { call, answers } = await round(workService({ passphrase: PASSPHRASE }, work), [503]);
  expect([await call(), await call()]).toEqual([202, 202]);
  const answer = { work_unit_name: 'w1', agent_name_sha256: agentId('writer') };
  await eventually(() => expect(answers).toEqual([answer, answer]));
  expect(runs).toBe(1);
});

test('a wrong signature or an unknown run starts no work', async () => {
  const calls = [];
  const passphrase = (run) => (run === RUN ? PASSPHRASE : undefined);
  const { call } = await round(workService({ passphrase }, (received) => (calls.push(received), {})));
  expect([await call('other'), await call(PASSPHRASE, RUN.replace(/1$/, '2'))]).toEqual([401, 401]);
  expect(calls).toEqual([]);
});

test('a handler that throws is reported, and the call can be made again', async () => {
  const errors = [];
  const work = () => (errors.length > 0 ? {} : Promise.reject('no model'));
  const options = { passphrase: PASSPHRASE, onError: (error) => errors.push(error) };
  const { call, answers } = await round(workService(options, work));
  await call();
  await eventually(() => expect(errors).toEqual(['no model']));
  await call();
  await eventually(() => expect(answers).toEqual([{}]));
});
