import { randomBytes } from 'node:crypto';
import { chown, realpath } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import pg from 'pg';
import { eventually } from '../eventually.js';
import { freePort, LOOPBACK } from '../ports.js';
import { ensureProgram, isRoot, run } from '../programs.js';
import { containerHost, dockerAnswers, type Image } from './container-host.js';
import { processHost } from './process-host.js';
import { type Host, type ServerKind, startServer, type TestServer } from './server.js';

const SETTINGS = ['-c', 'max_connections=400'];
const INITDB_OPTIONS = ['--encoding=UTF8', '--locale=C', '--no-sync'];
// PostgreSQL refuses to run as root.
const NOBODY = { uid: 65534, gid: 65534 };

const IMAGE: Image = {
  name: 'postgres:15-alpine',
  port: 5432,
  command: ['postgres', ...SETTINGS],
  environment: { POSTGRES_HOST_AUTH_METHOD: 'trust', POSTGRES_INITDB_ARGS: INITDB_OPTIONS.join(' ') },
};

const POSTGRES: ServerKind = {
  cleanSignal: 'SIGINT',
  // Every backend dies with no checkpoint, so the next start replays the WAL. SIGKILL would orphan them.
  crashSignal: 'SIGQUIT',
  ready: (url) => eventually(() => execute(url, 'select 1')),
};

/** A PostgreSQL server of the caller's own, with default durability. The URL is a superuser's. */
export async function startPostgres(): Promise<TestServer> {
  const port = await freePort();
  const host = (await dockerAnswers()) ? await containerHost(IMAGE, port) : await localHost(port);
  return startServer(`postgres://postgres@${LOOPBACK}:${port}/postgres`, host, POSTGRES);
}

/** The URL of a new empty database, by default on the server that the whole jest run shares. */
export async function createDatabase(serverUrl = process.env.TEST_POSTGRES_URL): Promise<string> {
  if (!serverUrl) throw new Error('Outside jest, pass createDatabase the URL from startPostgres().');
  const name = `test_${randomBytes(8).toString('hex')}`;
  await execute(serverUrl, `create database ${name}`);
  const url = new URL(serverUrl);
  url.pathname = name;
  return url.href;
}

async function execute(url: string, statement: string): Promise<void> {
  const client = new pg.Client(url);
  await client.connect();
  await client.query(statement).finally(() => client.end());
}

async function localHost(port: number): Promise<Host> {
  // Both programs come from one folder, since several versions may be installed.
  const initdb = await realpath(await ensureProgram('initdb', 'postgresql'));
  const user = isRoot ? NOBODY : undefined;
  return processHost({
    path: join(dirname(initdb), 'postgres'),
    // An empty -k means no Unix socket, whose default folder belongs to the system's own server.
    args: (folder) => ['-D', folder, '-h', LOOPBACK, '-p', String(port), '-k', '', ...SETTINGS],
    user,
    async prepare(folder) {
      if (user) await chown(folder, user.uid, user.gid);
      const options = ['-D', folder, '--username=postgres', '--auth=trust', ...INITDB_OPTIONS];
      await run(initdb, options, { ...user, cwd: folder });
    },
  });
}
