import fs from 'node:fs';
import { join } from 'node:path';
import { setImmediate as yieldToTimers } from 'node:timers/promises';
import { PGlite } from '@electric-sql/pglite';
import { createPgConfig } from '@electric-sql/pglite/node-postgres';
import pg from 'pg';
import type { Background } from '../background.js';
import { pause } from '../background.js';
import { lockFolder, moveIntoPlace, syncPath, syncTree } from './data-folder.js';
import { Database } from './database.js';

export { moveIntoPlace };

const START_PARAMS = [
  ...PGlite.defaultStartParams.filter((parameter) => parameter !== '-F'),
  ...['fsync=on', 'wal_sync_method=fsync', 'shared_buffers=32MB'].flatMap((setting) => ['-c', setting]),
];

interface NodeFileSystem {
  realPath(node: unknown): string;
  stream_ops: { fsync?: (stream: { nfd?: number; node: unknown }) => number };
}

/** PostgreSQL in this process. It locks its folder and syncs each commit, which PGlite alone does not. */
export async function openEmbedded(folder: string): Promise<Database> {
  const unlock = lockFolder(folder);
  const path = join(folder, 'database');
  if (!fs.existsSync(path)) await create(path);
  fs.chmodSync(path, 0o700);
  const lite = await PGlite.create(path, { startParams: START_PARAMS });
  syncOnCommit(lite);
  // Crash recovery ran before the hook was in place.
  syncTree(path);
  const pool = new pg.Pool({ ...(createPgConfig(lite) as pg.PoolConfig), max: 1, idleTimeoutMillis: 0 });
  return new Database(pool, {
    // Queries run on this thread, so a chain of them would otherwise starve sockets and timers.
    beforeQuery: yieldToTimers,
    afterClose: async () => {
      await lite.close();
      unlock();
    },
  });
}

/** PGlite has no background workers, so nothing else would bound its log or its dead rows. */
export function maintainEmbedded(database: Database, background: Background, everyMs = 30_000): void {
  let maintainedAt: unknown;
  const walPosition = async (): Promise<unknown> =>
    (await database.query<{ lsn: string }>('select pg_current_wal_lsn()::text as lsn'))[0]?.lsn;
  background.repeat('database maintenance', async (signal) => {
    await pause(everyMs, signal);
    if (signal.aborted || (await walPosition()) === maintainedAt) return;
    // Statistics are otherwise flushed only by some later query.
    await database.query('select pg_stat_force_next_flush()');
    const stale = await database.query<{ name: string }>(
      `select relid::regclass::text as name from pg_stat_all_tables
       where schemaname <> 'pg_toast' and n_dead_tup + n_ins_since_vacuum > 500 + n_live_tup / 5`,
    );
    for (const { name } of stale) await database.script(`vacuum (analyze) ${name}`);
    await database.script('checkpoint');
    maintainedAt = await walPosition();
  });
}

async function create(path: string): Promise<void> {
  const draft = `${path}.new`;
  fs.rmSync(draft, { recursive: true, force: true });
  await (await PGlite.create(draft)).close();
  syncTree(draft);
  moveIntoPlace(draft, path);
}

function syncOnCommit(lite: PGlite): void {
  const files = (lite.Module as unknown as { NODEFS: NodeFileSystem }).NODEFS;
  files.stream_ops.fsync = ({ nfd, node }): number => {
    if (nfd === undefined) syncPath(files.realPath(node));
    else fs.fsyncSync(nfd);
    return 0;
  };
}
