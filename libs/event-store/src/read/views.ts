import type { Aggregate, Identified, Row } from '@countersign/contracts';
import type { Database } from '../database/database.js';
import { batched, keyRows } from './batched.js';

export interface Snapshot<S extends Identified = Identified> {
  version: number;
  state: S;
}

/** The columns of every view table. */
export interface ViewRow<S extends Identified> extends Snapshot<S> {
  project_id: string;
  id: string;
}

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

export function isId(text: string): boolean {
  return UUID.test(text);
}

/** Reads streams' current states. Every read names its project, so another project's id is simply absent. */
export class Views {
  private readonly loaders = new Map<string, (key: string) => Promise<Snapshot | undefined>>();
  private readonly finders = new Map<string, (where: string) => Promise<Snapshot[] | undefined>>();

  constructor(private readonly database: Database) {}

  async load<S extends Identified>(
    { table }: Aggregate<S>,
    projectId: string,
    id: string,
  ): Promise<Snapshot<S> | undefined> {
    if (!isId(projectId) || !isId(id)) return undefined;
    let loader = this.loaders.get(table);
    if (!loader) this.loaders.set(table, (loader = batched((keys) => this.fetch(table, keys))));
    return (await loader(`${projectId}:${id}`)) as Snapshot<S> | undefined;
  }

  async state<S extends Identified>(
    aggregate: Aggregate<S>,
    projectId: string,
    id: string,
  ): Promise<S | undefined> {
    return (await this.load(aggregate, projectId, id))?.state;
  }

  /** The streams whose view columns have these values. One of the columns must be indexed. */
  async find<S extends Identified>(
    { table }: Aggregate<S>,
    projectId: string,
    where: Row,
  ): Promise<Snapshot<S>[]> {
    const columns = Object.keys(where);
    const name = [table, ...columns].join();
    let finder = this.finders.get(name);
    if (!finder) this.finders.set(name, (finder = batched((keys) => this.search(table, columns, keys))));
    const found = (await finder(JSON.stringify(where))) ?? [];
    return found.filter(({ state }) => state.projectId === projectId) as Snapshot<S>[];
  }

  private async search(
    table: string,
    columns: string[],
    keys: readonly string[],
  ): Promise<Map<string, Snapshot[]>> {
    const matches = columns.map((column) => `${column} = wanted.${column}`).join(' and ');
    const rows = await this.database.query<Snapshot & { ordinality: number }>(
      `select ordinality, found.* from json_populate_recordset(null::${table}, $1) with ordinality wanted,
       lateral (select version, state from ${table} where ${matches} offset 0) found`,
      [`[${keys.join()}]`],
    );
    const found = keys.map((key): [string, Snapshot[]] => [key, []]);
    for (const { ordinality, ...snapshot } of rows) found[ordinality - 1]?.[1].push(snapshot);
    return new Map(found);
  }

  private async fetch(table: string, keys: readonly string[]): Promise<Map<string, Snapshot>> {
    const rows = await this.database.query<Snapshot>(`select * from read_${table}($1)`, [keyRows(keys)]);
    return new Map(rows.map((row) => [`${row.state.projectId}:${row.state.id}`, row]));
  }
}
