import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { eventually, temporaryFolder } from '@countersign/testing';
import pg from 'pg';
import type { Api } from '../support/api.js';

const COMMAND = fileURLToPath(new URL('../../bin/countersign.js', import.meta.url));

/** Runs a script with Node. */
export function runs(args: string[], env: Record<string, string | undefined> = {}) {
  return new Promise<{ code: unknown; stdout: string; stderr: string }>((resolve) => {
    const options = { env: { PATH: process.env.PATH, ...env }, maxBuffer: 2 ** 26 };
    execFile(process.execPath, args, options, (error, stdout, stderr) =>
      resolve({ code: error ? error.code : 0, stdout, stderr }),
    );
  });
}

/** What the command prints; throws if it fails. */
export async function succeeds(args: string[], env?: Record<string, string | undefined>) {
  const { code, stdout, stderr } = await runs([COMMAND, ...args], env);
  if (code !== 0) throw new Error(`countersign ${args.join(' ')} exited with ${code}: ${stderr}`);
  return stdout;
}

/** The command's error; throws if it succeeds. */
export async function fails(args: string[], env?: Record<string, string | undefined>) {
  const { code, stdout, stderr } = await runs([COMMAND, ...args], env);
  if (code !== 1) throw new Error(`countersign ${args.join(' ')} exited with ${code}: ${stdout}`);
  return stderr;
}

export function saved(contents: string | Buffer) {
  const file = join(temporaryFolder(), 'file');
  writeFileSync(file, contents);
  return file;
}

export async function download(api: Api, path: string) {
  const { status, text } = await api.call('GET', path);
  if (status !== 200) throw new Error(`GET ${path}: ${status} ${text}`);
  return { text, file: saved(text) };
}

export function parseLines(text: string) {
  return text
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
}

/** The rows of the last statement. */
export async function sql(url: string | undefined, statements: string) {
  const client = new pg.Client(url);
  await client.connect();
  const results = await client.query(statements).finally(() => client.end());
  return [results].flat().at(-1)!.rows;
}

/** Every table's rows, sorted, as a backup holds them. */
export function tablesIn(backup: string) {
  const tables: Record<string, Record<string, string | null>[]> = {};
  for (const { table, columns, rows = [] } of parseLines(gunzipSync(readFileSync(backup)).toString())) {
    for (const row of rows)
      (tables[table] ??= []).push(Object.fromEntries(columns.map((column, at) => [column, row[at]])));
  }
  for (const rows of Object.values(tables))
    rows.sort((a, b) => (JSON.stringify(a) < JSON.stringify(b) ? -1 : 1));
  return tables;
}

export async function backUp(env: Record<string, string | undefined>, ...options: string[]) {
  const file = join(temporaryFolder(), 'backup');
  return { file, printed: await succeeds(['backup', file, ...options], env) };
}

/** All that is stored, apart from the bookkeeping of loops and counters that count nothing. */
function lasting({
  cursors,
  audit_heads,
  audit_nodes,
  audit_blocks,
  ...tables
}: ReturnType<typeof tablesIn>) {
  for (const counters of ['review_counts', 'review_days'])
    tables[counters] = tables[counters].filter(({ reviews }) => reviews !== '0');
  return tables;
}

export async function storedIn(env: Record<string, string | undefined>) {
  return lasting(tablesIn((await backUp(env)).file));
}

/** A backup from a moment when every service had reacted to every event, and nothing was being sent. */
export function backUpAtRest(env: Record<string, string | undefined>) {
  const attempt = async () => {
    const { file } = await backUp(env);
    const tables = tablesIn(file);
    expect(tables.cursors.map((cursor) => Number(cursor['"position"']))).toEqual(
      Array(4).fill(tables.events.length),
    );
    expect(tables.deliveries.filter(({ status }) => status === 'pending')).toEqual([]);
    return { file, tables: lasting(tables) };
  };
  return eventually(attempt, { timeoutMs: 180_000 });
}
