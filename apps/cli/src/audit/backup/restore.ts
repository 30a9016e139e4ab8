import fs from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { Database, loadEmbedded, migrate, storeMigrations } from '@countersign/event-store';
import { Settings } from '@countersign/runtime';
import { loadServices } from '../../server/services.js';
import { hasDatabase, masterKeyFile, readMasterKeyFile } from '../data-folder.js';
import { linesOf } from '../lines.js';
import { counted, Progress } from '../progress.js';
import { BACKUP_FORMAT, inTransaction, opens, readTables } from './format.js';
import type { BackupHeader, BackupLine, Query } from './format.js';

interface Backup {
  header: BackupHeader;
  lines: AsyncIterable<BackupLine>;
}

export async function restore(file: string, { printKey }: { printKey?: true }): Promise<void> {
  const settings = new Settings(process.env);
  const backup = await openBackup(file);
  const { header } = backup;
  try {
    if (printKey && !header.master_key) throw new Error(`${file} does not hold the master key.`);
    if (printKey) return console.log(header.master_key);
    checkMasterKey(header, settings);
    if (settings.databaseUrl) await loadInto(Database.connect(settings.databaseUrl), backup);
    else await restoreFolder(settings, backup);
  } finally {
    await backup.lines[Symbol.asyncIterator]().return?.();
  }
  const place = settings.databaseUrl ? 'the database at DATABASE_URL' : settings.dataDir;
  console.log(`Restored ${counted(header.events, 'event')}, as of ${header.created_at}, into ${place}.`);
  if (settings.masterKey) console.log('Start the server with the same COUNTERSIGN_MASTER_KEY.');
  else if (settings.databaseUrl)
    console.log(
      `Start the server with COUNTERSIGN_MASTER_KEY set to what this prints: countersign restore ${file} --print-key`,
    );
}

/** The key that a server would start with here must be the backup's. */
function checkMasterKey(header: BackupHeader, { masterKey, databaseUrl, dataDir }: Settings): void {
  const inFolder = databaseUrl ? undefined : readMasterKeyFile(dataDir);
  if (!databaseUrl) refuseExisting(dataDir);
  const key = masterKey ?? Buffer.from(inFolder ?? header.master_key ?? '', 'base64');
  if (key.length === 0) {
    throw new Error(
      'This backup does not hold the master key. Set COUNTERSIGN_MASTER_KEY to the key that the server ran with: its own setting, or master.key in its data folder.',
    );
  }
  if (!opens(key, header))
    throw new Error(
      `${masterKey ? 'COUNTERSIGN_MASTER_KEY' : masterKeyFile(dataDir)} is not the master key of this backup.`,
    );
}

function refuseExisting(dataDir: string): void {
  if (hasDatabase(dataDir))
    throw new Error(
      `${dataDir} already has a database, and a restore never overwrites one. Move it away, or set COUNTERSIGN_DATA_DIR to a new folder.`,
    );
}

/** The database appears in the folder only when it is whole, and the move fails if another is there by then. */
async function restoreFolder({ dataDir, masterKey }: Settings, backup: Backup): Promise<void> {
  const { moveIntoPlace, openEmbedded } = await loadEmbedded();
  fs.mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  const draft = fs.mkdtempSync(join(dataDir, 'restoring-'));
  try {
    await loadInto(await openEmbedded(draft), backup);
    refuseExisting(dataDir);
    if (!masterKey && readMasterKeyFile(dataDir) === undefined)
      fs.writeFileSync(masterKeyFile(dataDir), `${backup.header.master_key}\n`, {
        flag: 'wx',
        mode: 0o600,
        flush: true,
      });
    moveIntoPlace(join(draft, 'database'), join(dataDir, 'database'));
  } finally {
    fs.rmSync(draft, { recursive: true, force: true });
  }
}

/** Builds the schema that the backup was taken on, loads it in one transaction, and then upgrades it as a start would. */
async function loadInto(database: Database, backup: Backup): Promise<void> {
  const { header } = backup;
  const bar = new Progress('Restoring');
  try {
    const migrations = [
      ...storeMigrations,
      ...(await loadServices()).flatMap((service) => service.migrations),
    ];
    if (!header.migrations.every((name) => migrations.some((known) => known.name === name)))
      throw new Error('This backup was taken by a newer release. Upgrade Countersign.');
    await inTransaction(database, (query) => refuseUsed(query, header));
    await migrate(
      database,
      migrations.filter(({ name }) => header.migrations.includes(name)),
    );
    await inTransaction(database, (query) => loadRows(query, backup, bar));
    await migrate(database, migrations);
    await database.script('analyze');
  } finally {
    bar.clear();
    await database.close();
  }
}

/** A database that has only been migrated is as good as an empty one, unless that took it past the backup. */
async function refuseUsed(query: Query, { migrations }: BackupHeader): Promise<void> {
  const tables = await readTables(query);
  if (tables.size === 0) return;
  const used = 'select from events union all select from migrations where name <> all ($1) limit 1';
  if (tables.has('log_identity') && (await query(used, [migrations])).length === 0) return;
  throw new Error(
    'The database at DATABASE_URL is not empty, and a restore never overwrites data. Create a new database.',
  );
}

async function loadRows(query: Query, { header, lines }: Backup, bar: Progress): Promise<void> {
  // Before any read, so that the check below sees a server that has just started here.
  await query('lock table events');
  await refuseUsed(query, header);
  const tables = await readTables(query);
  const setTriggers = async (table: string, to: string): Promise<unknown> =>
    query(`alter table ${table} ${to} trigger user`);
  const loaded = new Set<string>();
  let total = 0;
  // What triggers would derive, such as counters, is in the backup too.
  for (const table of tables.keys()) await setTriggers(table, 'disable');
  for await (const line of lines) {
    if ('end' in line) continue;
    const { table, columns, rows } = line;
    const types = columns.map((column) => tables.get(table)?.get(column));
    if (types.includes(undefined))
      throw new Error(`The backup's table ${table} is not as this release makes it.`);
    // Migrations seed a few tables.
    if (!loaded.has(table)) await query(`delete from ${table}`);
    loaded.add(table);
    await query(
      `insert into ${table} (${columns.join(', ')}) select ${types.map((type, at) => `c${at}::${type}`).join(', ')}
       from unnest(${columns.map((_, at) => `$${at + 1}::text[]`).join(', ')}) cells (${columns.map((_, at) => `c${at}`).join(', ')})`,
      columns.map((_, at) => rows.map((row) => row[at])),
    );
    bar.show(0, 0, counted((total += rows.length), 'row'));
  }
  for (const table of tables.keys()) await setTriggers(table, 'enable');
}

async function openBackup(file: string): Promise<Backup> {
  fs.accessSync(file, fs.constants.R_OK);
  const lines = readLines(file);
  const header = (await lines.next()).value as BackupHeader;
  if (header.format !== BACKUP_FORMAT)
    throw new Error(`${file} is not in the format ${BACKUP_FORMAT}, the one that this release reads.`);
  return { header, lines: lines as AsyncIterable<BackupLine> };
}

/** It ends only if the file's checksum is right and its end mark is there. */
async function* readLines(file: string): AsyncGenerator<object> {
  try {
    let last = {};
    for await (const lines of linesOf(pipeline(fs.createReadStream(file), createGunzip(), () => undefined)))
      for (const line of lines) yield (last = JSON.parse(line.toString()) as object);
    if (!('end' in last)) throw new Error('it has no end mark');
  } catch (cause) {
    const { message } = cause as Error;
    const why =
      message === 'incorrect header check'
        ? 'it is not gzipped; if you decompressed it, gzip it again'
        : message;
    throw new Error(`${file} is damaged, or is not a backup (${why}). Nothing was restored.`, { cause });
  }
}
