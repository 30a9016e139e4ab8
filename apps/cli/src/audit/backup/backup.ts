import fs from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { Database, loadEmbedded } from '@countersign/event-store';
import { Settings } from '@countersign/runtime';
import { askRunningServer } from '../control-port.js';
import { readMasterKeyFile, requireDatabase } from '../data-folder.js';
import { counted, Progress } from '../progress.js';
import { BACKUP_FORMAT, inTransaction, opens, readTables } from './format.js';
import type { BackupHeader, BackupLine, Query } from './format.js';
import type { SnapshotTaken } from './snapshot.js';

const ROWS_A_FETCH = 200;
const CHARACTERS_A_LINE = 2 ** 20;

/** It never migrates: a backup taken before an upgrade must leave the database as it was. */
export async function backUp(file: string, { withoutKey }: { withoutKey?: true }): Promise<void> {
  if (fs.existsSync(file))
    throw new Error(`${file} already exists. Choose a new name: a backup never replaces a file.`);
  const settings = new Settings(process.env);
  const generatedKey = settings.databaseUrl ? undefined : readMasterKeyFile(settings.dataDir);
  const draft = `${file}.${process.pid}.partial`;
  const bar = new Progress('Backing up');
  try {
    const fd = fs.openSync(draft, 'wx', 0o600);
    const header = await withSource(settings, (database) =>
      inTransaction(database, async (query) => {
        const header = await readHeader(query);
        if (generatedKey && !withoutKey && opens(Buffer.from(generatedKey, 'base64'), header))
          header.master_key = generatedKey;
        await pipeline(
          dump(query, header, bar),
          createGzip({ level: 3 }),
          fs.createWriteStream(draft, { fd, flush: true }),
        );
        return header;
      }),
    );
    (await loadEmbedded()).moveIntoPlace(draft, file);
    bar.clear();
    console.log(`Backed up ${counted(header.events, 'event')} to ${file}.`);
    console.log(
      header.master_key
        ? 'It holds the master key, so guard it as you do the data folder. --without-key leaves the key out.'
        : 'It does not hold the master key. Keep that key safe: the backup cannot be restored without it.',
    );
  } finally {
    bar.clear();
    fs.rmSync(draft, { force: true });
  }
}

/** A running server's embedded database is read from a copy, so the server pauses only while that is made. */
async function withSource<T>(
  { databaseUrl, dataDir }: Settings,
  work: (database: Database) => Promise<T>,
): Promise<T> {
  let copy: string | undefined;
  try {
    if (!databaseUrl) requireDatabase(dataDir);
    const running = databaseUrl ? undefined : await askRunningServer<SnapshotTaken>(dataDir, 'snapshot');
    for await (const { folder } of running ?? []) copy = folder;
    const database = databaseUrl
      ? Database.connect(databaseUrl)
      : await (await loadEmbedded()).openEmbedded(copy ?? dataDir);
    return await work(database).finally(() => database.close());
  } finally {
    if (copy) fs.rmSync(copy, { recursive: true, force: true });
  }
}

async function readHeader(query: Query): Promise<BackupHeader> {
  await query(`select set_config('datestyle', 'ISO', true), set_config('timezone', 'UTC', true)`);
  if (!(await readTables(query)).has('log_identity'))
    throw new Error('Countersign has never run on this database, so there is nothing to back up.');
  const [facts] = await query<Pick<BackupHeader, 'migrations' | 'events' | 'key_check'>>(
    `select array(select name from migrations order by applied_at) as migrations,
            (select coalesce(max(position), 0) from events) as events, (select key_check from log_identity)`,
  );
  return { format: BACKUP_FORMAT, created_at: new Date().toISOString(), ...facts } as BackupHeader;
}

async function* dump(query: Query, header: BackupHeader, bar: Progress): AsyncGenerator<string> {
  const line = (value: BackupHeader | BackupLine): string => `${JSON.stringify(value)}\n`;
  yield line(header);
  let total = 0;
  for (const [table, types] of await readTables(query)) {
    const columns = [...types.keys()];
    await query(
      `declare dumped no scroll cursor for select ${columns.map((column) => `${column}::text`).join(', ')} from ${table}`,
    );
    let rows: (string | null)[][] = [];
    let characters = 0;
    for (
      let fetched;
      (fetched = await query<Record<string, string | null>>(`fetch ${ROWS_A_FETCH} from dumped`)).length > 0;
    ) {
      for (const cells of fetched.map((row) => Object.values(row))) {
        rows.push(cells);
        for (const cell of cells) characters += cell?.length ?? 0;
        if (characters < CHARACTERS_A_LINE) continue;
        yield line({ table, columns, rows });
        [rows, characters] = [[], 0];
      }
      bar.show(0, 0, counted((total += fetched.length), 'row'));
    }
    if (rows.length > 0) yield line({ table, columns, rows });
    await query('close dumped');
  }
  yield line({ end: true });
}
