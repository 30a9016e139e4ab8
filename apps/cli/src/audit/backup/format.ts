// A backup is gzipped JSON Lines: a header, then batches of rows, then an end mark. Every cell is PostgreSQL's own
// text for the value, which any version reads back exactly.
import { Sealer } from '@countersign/crypto';
import type { Database } from '@countersign/event-store';
import { CompiledQuery } from 'kysely';

export const BACKUP_FORMAT = 'countersign-backup/1';

export interface BackupHeader {
  format: string;
  created_at: string;
  /** The schema that the rows fit. */
  migrations: string[];
  events: number;
  /** Tells the right master key from a wrong one. */
  key_check: string | null;
  master_key?: string;
}

export interface RowBatch {
  table: string;
  columns: string[];
  rows: (string | null)[][];
}

export type BackupLine = RowBatch | { end: true };

export type Query = <Row>(text: string, values?: unknown[]) => Promise<Row[]>;

export function inTransaction<T>(database: Database, work: (query: Query) => Promise<T>): Promise<T> {
  return database
    .tables()
    .transaction()
    .setIsolationLevel('repeatable read')
    .execute((transaction) =>
      work(
        async <Row>(text: string, values?: unknown[]) =>
          (await transaction.executeQuery<Row>(CompiledQuery.raw(text, values))).rows,
      ),
    );
}

/** Each table's columns and their types. Names are quoted where SQL needs it. */
export async function readTables(query: Query): Promise<Map<string, Map<string, string>>> {
  const tables = await query<{ name: string; columns: [string, string][] }>(
    `select quote_ident(relname) as name,
            json_agg(array[quote_ident(attname), format_type(atttypid, null)] order by attnum) as columns
     from pg_class join pg_attribute on attrelid = pg_class.oid
     where relkind = 'r' and relnamespace = current_schema()::regnamespace and relname not in ('migrations', 'leases')
       and attnum > 0 and not attisdropped and attgenerated = ''
     group by relname order by relname`,
  );
  return new Map(tables.map(({ name, columns }) => [name, new Map(columns)]));
}

export function opens(masterKey: Buffer, { key_check }: BackupHeader): boolean {
  return key_check === null || new Sealer(masterKey).derive('key check').toString('hex') === key_check;
}
