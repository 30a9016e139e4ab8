// Installs Countersign outside the checkout, as a user would, and runs a review through each installation.
//
//   npm run check:package [-- tarball git sdk]
//
// The git installation takes the last commit; the others take the working tree.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { eventually, freePort, temporaryFolder } from '@countersign/testing';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
// `npm run` passes the checkout's own settings and programs down; a user has neither.
const USER_ENV = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) =>
        !/^(npm_(?!config_(registry|cache))|COUNTERSIGN_|DATABASE_URL|NATS_URL|INIT_CWD)/.test(name),
    ),
  ),
  PATH: process.env.PATH.split(':')
    .filter((folder) => !folder.includes('node_modules'))
    .join(':'),
};

const SDK_PROGRAM = `
import { Countersign } from '@countersign/sdk';

const reviewer = new Countersign({ apiKey: process.env.REVIEWER_KEY });
const outcome = await new Countersign().review(
  { payload: { account: 2n ** 64n } },
  { onCreated: ({ id }) => reviewer.reviews.decide(id, { decision: 'approved' }) },
);
// @ts-expect-error There is no value until the outcome is known to be an approval.
void outcome.value;
if (outcome.authorized) console.log(outcome.value.account.toString());
`;

function run(cwd, [program, ...args], env = {}) {
  const stdio = ['ignore', 'pipe', 'inherit'];
  return execFileSync(program, args, { cwd, env: { ...USER_ENV, ...env }, encoding: 'utf8', stdio }).trim();
}

function pack(folder) {
  const into = temporaryFolder();
  return join(into, run(folder, ['npm', 'pack', '--silent', '--pack-destination', into]).split('\n').at(-1));
}

function install(...specs) {
  const folder = temporaryFolder();
  writeFileSync(join(folder, 'package.json'), '{"private": true, "type": "module"}');
  run(folder, ['npm', 'install', '--loglevel=error', '--no-audit', '--no-fund', ...specs]);
  return folder;
}

/** In a process group of its own, because npx does not pass signals on. */
function background(cwd, [program, ...args], env) {
  const child = spawn(program, args, { cwd, env: { ...USER_ENV, ...env }, detached: true });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
  const closed = once(child, 'close');
  const end = () => child.exitCode === null && child.signalCode === null && process.kill(-child.pid);
  process.once('exit', end);
  const find = (pattern) => pattern.exec(output)?.[1] ?? assert.fail(`No ${pattern} in:\n${output}`);
  return {
    printed: (pattern) => eventually(() => find(pattern), { timeoutMs: 120_000 }),
    stop: () => (end(), closed),
  };
}

async function withServer(folder, countersign, work) {
  const env = { PORT: String(await freePort()), COUNTERSIGN_CALLBACK_ALLOW: '127.0.0.1' };
  const server = background(folder, [...countersign, 'start'], env);
  const url = await server.printed(/ready at (\S+)/);
  const as = async (pattern) => ({
    COUNTERSIGN_URL: url,
    COUNTERSIGN_API_KEY: await server.printed(pattern),
  });
  await work({ url, admin: await as(/Administrator key +(\S+)/), agent: await as(/Agent key +(\S+)/) });
  await server.stop();
}

async function checkProduct(spec) {
  const folder = install(spec);
  const countersign = ['npx', '--no', '--', 'countersign'];
  await withServer(folder, countersign, async ({ url, admin, agent }) => {
    const listener = background(folder, [...countersign, 'listen', '--port', '0'], admin);
    const hook = await listener.printed(/(http:\S+)/);
    const id = run(folder, [...countersign, 'ask', 'Ship?', '--callback-url', hook], agent);
    run(folder, [...countersign, 'reviews', 'approve', id], admin);
    assert.equal(run(folder, [...countersign, 'reviews', 'wait', id], agent), '{"question":"Ship?"}');
    await listener.printed(/(verified +review\.decided)/);
    await listener.stop();
    run(folder, [
      ...countersign,
      'workflow',
      'check',
      join(ROOT, 'examples/workflows/reviewed-publish.workflow'),
    ]);
    await checkPages(url);
  });
}

async function checkPages(url) {
  const read = async (path, type) => {
    const response = await fetch(new URL(path, url), { headers: { accept: type } });
    assert.equal(response.status, 200, `GET ${path}`);
    assert.ok(response.headers.get('content-type').includes(type), `GET ${path} is not ${type}`);
    return response.text();
  };
  const inbox = await read('/', 'text/html');
  await read(
    /<script[^>]* src="([^"]+)"/.exec(inbox)?.[1] ?? assert.fail('The inbox has no script.'),
    'javascript',
  );
  await read('/api/v1/openapi.json', 'application/json');
  await read('/api/v1/docs', 'text/html');
}

async function checkSdk() {
  const folder = install(pack(join(ROOT, 'libs/sdk')));
  writeFileSync(join(folder, 'agent.ts'), SDK_PROGRAM);
  const tsc = [process.execPath, join(ROOT, 'node_modules/typescript/bin/tsc')];
  const types = ['--types', 'node', '--typeRoots', join(ROOT, 'node_modules/@types')];
  run(folder, [...tsc, '--strict', '--module', 'nodenext', '--target', 'es2022', ...types, 'agent.ts']);
  await withServer(folder, [process.execPath, join(ROOT, 'bin/countersign.js')], ({ admin, agent }) => {
    const env = { ...agent, REVIEWER_KEY: admin.COUNTERSIGN_API_KEY };
    assert.equal(run(folder, [process.execPath, 'agent.js'], env), '18446744073709551616');
  });
}

const CHECKS = {
  sdk: checkSdk,
  tarball: () => checkProduct(pack(ROOT)),
  git: () => checkProduct(`git+${pathToFileURL(ROOT).href.replace(/\/$/, '')}`),
};

process.once('SIGINT', () => process.exit(130));
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(CHECKS)) {
  assert.ok(Object.hasOwn(CHECKS, name), `Choose from: ${Object.keys(CHECKS).join(', ')}.`);
  await CHECKS[name]();
  console.log(`${name}: installs and works`);
}
