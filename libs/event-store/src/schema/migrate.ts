import pg from 'pg';
import type { Database } from '../database/database.js';
import { checkRequirements } from './requirements.js';

/** Runs once, in list order. Once released, a migration never changes: add another. */
export interface Migration {
  name: string;
  sql: string;
}

/**
 * For functions on the hot path. Planning a small query costs more than running it, and a function keeps its
 * plans even behind PgBouncer. They may be made while tables are empty, when a sequential scan looks cheapest.
 */
export const CACHED_PLANS = 'set enable_seqscan = off set jit = off set plan_cache_mode = force_generic_plan';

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

/** A view table for one aggregate, with its read and write functions. `columns` are those that `Aggregate.columns` gives. */
export function viewTable(table: string, columns = ''): string {
  return `
    create table ${table} (
      project_id uuid not null, id uuid not null, version integer not null, state json not null,
      ${columns && `${columns},`}
      primary key (project_id, id));
    select define_writer('${table}');
    create function read_${table}(keys text) returns table (version integer, state json)
    language plpgsql stable ${CACHED_PLANS} as $$ begin
      return query select stored.* from split_rows(keys), lateral (
        select v.version, v.state from ${table} v where (project_id, id) = (f[1]::uuid, f[2]::uuid) limit 1) stored;
    end $$;`;
}
