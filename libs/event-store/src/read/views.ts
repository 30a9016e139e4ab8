import type { Aggregate, Identified } from '@countersign/contracts';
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

  private async fetch(table: string, keys: readonly string[]): Promise<Map<string, Snapshot>> {
    const rows = await this.database.query<Snapshot>(`select * from read_${table}($1)`, [keyRows(keys)]);
    return new Map(rows.map((row) => [`${row.state.projectId}:${row.state.id}`, row]));
  }
}
