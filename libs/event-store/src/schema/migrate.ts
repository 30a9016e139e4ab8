import pg from 'pg';
import type { Database } from '../database/database.js';
import { checkRequirements } from './requirements.js';

/** Runs once, in list order. Once released, a migration never changes: add another. */
export interface Migration {
  name: string;
  sql: string;
}

const LOCK = `select pg_advisory_xact_lock(hashtext('countersign.migrate'));`;

/** Safe to run from many replicas at once. Names that this release does not know are left alone. */
export async function migrate(database: Database, migrations: Migration[]): Promise<void> {
  await checkRequirements(database);
  await database.script(`${LOCK}
    create table if not exists migrations (name text primary key, applied_at timestamptz not null default now())`);
  const applied = await database.query<{ name: string }>('select name from migrations');
  for (const { name, sql } of migrations) {
    if (applied.some((row) => row.name === name)) continue;
    await database.script(`${LOCK}
      do $migration$ begin
        insert into migrations values (${pg.escapeLiteral(name)}) on conflict do nothing;
        if found then execute ${pg.escapeLiteral(sql)}; end if;
      end $migration$`);
  }
}

/** A view table for one aggregate, with its write function. `columns` are those that `Aggregate.columns` gives. */
export function viewTable(table: string, columns = ''): string {
  return `
    create table ${table} (
      project_id uuid not null, id uuid not null, version integer not null, state json not null,
      ${columns && `${columns},`}
      primary key (project_id, id));
    select define_writer('${table}');`;
}
