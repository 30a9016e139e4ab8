// Usage: node bench/audit.js [events]
// Fills a PostgreSQL log with copies of one decided review and its delivery, then times the audit features on it.
// CPU times come from /proc, so it needs Linux.
import { execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createDatabase, eventually, freePort, startPostgres, temporaryFolder } from '@countersign/testing';
import pg from 'pg';

const EVENTS = Number(process.argv[2] ?? 1_000_000);
const COMMAND = join(import.meta.dirname, '../bin/countersign.js');

const postgres = await startPostgres();
const folder = temporaryFolder();
const env = {
  PATH: process.env.PATH,
  PORT: `${await freePort()}`,
  GRPC_PORT: `${await freePort()}`,
  DATABASE_URL: await createDatabase(postgres.url),
  COUNTERSIGN_MASTER_KEY: randomBytes(32).toString('base64'),
  COUNTERSIGN_ADMIN_KEY: randomBytes(24).toString('hex'),
  COUNTERSIGN_CALLBACK_ALLOW: '127.0.0.1',
};
const database = new pg.Client(env.DATABASE_URL);
await database.connect();
const hook = createServer((_, response) => response.end()).listen(0, '127.0.0.1');
let server;

async function call(path, body, key = env.COUNTERSIGN_ADMIN_KEY) {
  const response = await fetch(`http://127.0.0.1:${env.PORT}/api/v1${path}`, {
    method: body ? 'POST' : 'GET',
    headers: { authorization: `Bearer ${key}` },
    body: JSON.stringify(body),
  });
  if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
  return response;
}
const json = async (...request) => (await call(...request)).json();
const one = async (text, values) => (await database.query(text, values)).rows[0];

async function start() {
  server = spawn(process.execPath, [COMMAND, 'start'], { env, stdio: ['ignore', 'ignore', 'inherit'] });
  await eventually(() => call('/audit/key'));
}

async function stop() {
  if (server?.kill()) await once(server, 'exit');
}

const procFile = (pid, name) => fs.readFileSync(`/proc/${pid}/${name}`, 'utf8');
const statOf = (pid) => procFile(pid, 'stat').split(') ')[1].split(' ').map(Number);
const peakMegabytes = (pid) => /VmHWM:\s+(\d+)/.exec(procFile(pid, 'status'))[1] / 1024;

/** A process, its live children and those that have ended. */
function cpuSeconds(pid) {
  try {
    const children = procFile(pid, `task/${pid}/children`).split(' ').filter(Boolean).map(cpuSeconds);
    return [
      ...statOf(pid)
        .slice(11, 15)
        .map((ticks) => ticks / 100),
      ...children,
    ].reduce((sum, part) => sum + part);
  } catch {
    return 0;
  }
}

const postmaster = statOf((await one('select pg_backend_pid() as pid')).pid)[1];

async function timed(name, work) {
  const sample = () => [performance.now() / 1000, cpuSeconds(server.pid), cpuSeconds(postmaster)];
  const before = sample();
  const own = await work();
  const [wall, serverCpu, databaseCpu] = sample().map((value, at) => value - before[at]);
  const { cpu, megabytes } = own ?? { cpu: serverCpu, megabytes: peakMegabytes(server.pid) };
  console.log(
    `${name.padEnd(22)} ${wall.toFixed(1)} s, ${Math.round(EVENTS / wall)} events/s; ` +
      `CPU: Node ${cpu.toFixed(1)} s, PostgreSQL ${databaseCpu.toFixed(1)} s; peak memory ${Math.round(megabytes)} MB`,
  );
}

function run(...args) {
  const report = `process.on('exit', () => console.log(JSON.stringify(process.resourceUsage())))`;
  const printed = execFileSync(
    process.execPath,
    [`--import=data:text/javascript,${report}`, COMMAND, ...args],
    { env },
  );
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(printed.toString().trim().split('\n').at(-1));
  return { cpu: (userCPUTime + systemCPUTime) / 1e6, megabytes: maxRSS / 1024 };
}

/** Each copy gets its own ids, by a change to their first eight digits. */
async function multiply(review, delivery) {
  const copies = Math.ceil(EVENTS / 4);
  const renamed = (column) =>
    `replace(${column}::text, '${review}', lpad(to_hex(copy), 8, '0') || '${review.slice(8)}')`;
  const idOf = (column) => `(lpad(to_hex(copy), 8, '0') || substr(${column}::text, 9))::uuid`;
  await database.query(`
    insert into events
    select (select max(position) from events) + copy * 4 + n - 4, at + copy * interval '1 second', project_id,
           ${idOf('stream_id')}, version, type_version, type, actor, ${renamed('data')}::json
    from generate_series(1, ${copies}) copy,
         (select *, row_number() over (order by position) n from events where stream_id in ('${review}', '${delivery}')) model
    order by 1;
    insert into contents select ${idOf('owner')}, digest, salt, body from generate_series(1, ${copies}) copy, contents where owner = '${review}';
    update cursors set (position, at) = (select position, at from events order by position desc limit 1);
    analyze`);
  await database.query('vacuum');
}

try {
  await start();
  const { key } = await json('/settings/api-keys', { name: 'agent' });
  const payload = { to: 'customer@example.com', subject: 'Your refund', body: 'It is on its way.' };
  const callback_url = `http://127.0.0.1:${hook.address().port}/`;
  const { id } = await json('/reviews', { template: 'email-review', payload, callback_url }, key);
  await json(`/reviews/${id}/decide`, { decision: 'approved' });
  const delivery = await eventually(
    async () => (await json('/audit?action=delivery.succeeded')).items[0].resource_id,
  );
  await stop();
  await multiply(id, delivery);
  await start();

  const sealed =
    'select (select max(position) from audit_heads) = (select max(position) from events) as done';
  await timed('seal', async () => {
    while (!(await one(sealed)).done) await new Promise((resolve) => setTimeout(resolve, 100));
  });
  for (const content of [false, true]) {
    const [file, suffix] = [join(folder, 'export.jsonl'), content ? ' with content' : ''];
    await timed(`export${suffix}`, async () =>
      pipeline((await call(`/audit/export?content=${content}`)).body, fs.createWriteStream(file)),
    );
    await timed(`verify${suffix}`, () => run('audit', 'verify', file));
    console.log(`  the file has ${Math.round(fs.statSync(file).size / 2 ** 20)} MB`);
    if (!content) await timed('replay', () => run('audit', 'replay', file));
  }

  const day = new Date(Date.now() + 3_600_000).toISOString();
  const filters = [
    '',
    'action=review.decided',
    'action=key.issued',
    'actor=nobody',
    `to=${day}`,
    `resource_id=${id}`,
  ];
  for (const path of [
    ...filters.map((filter) => `/audit?${filter}`),
    `/reviews/${id}/receipt`,
    '/audit/consistency?from=1000',
  ]) {
    const times = [];
    for (let round = 0; round < 9; round++) {
      const began = performance.now();
      await json(path);
      times.push(performance.now() - began);
    }
    console.log(
      `${times
        .sort((a, b) => a - b)[4]
        .toFixed(0)
        .padStart(5)} ms  GET ${path}`,
    );
  }
  await timed('rebuild', () => run('rebuild'));
  await timed('backup', () => run('backup', join(folder, 'backup')));
} finally {
  await stop();
  hook.close();
  await database.end();
  await postgres.stop();
}
