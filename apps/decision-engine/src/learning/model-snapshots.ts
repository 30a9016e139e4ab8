import { Database } from '@countersign/event-store';
import { Injectable } from '@nestjs/common';
import { DecisionModel, MODEL_VERSION } from '../model/index.js';
import type { Snapshot } from '../model/index.js';

/** A model, and the last event of its stream that went into it. */
export interface FoldedModel {
  model: DecisionModel;
  version: number;
  /** With `version`, it tells that event from another that took its place after a restore from backup. */
  at: number;
  /** The latest snapshot of it that this process has read or written. */
  saved: { version: number; characters: number };
}

/** A snapshot only saves time, so `countersign rebuild` drops them all. */
export const SNAPSHOTS_SQL = `
  create table model_snapshots (
    project_id uuid, model_version integer, version integer not null, at bigint not null, snapshot text not null,
    primary key (project_id, model_version));
  create function rebuild_model_snapshots() returns void language sql as $$ delete from model_snapshots $$;`;

@Injectable()
export class ModelSnapshots {
  constructor(private readonly database: Database) {}

  /** Another model version's snapshot is not found, so an upgrade refolds the stream. */
  async load(projectId: string): Promise<FoldedModel | undefined> {
    const [row] = await this.database.query<{ version: number; at: number; snapshot: string }>(
      'select version, at, snapshot from model_snapshots where project_id = $1 and model_version = $2',
      [projectId, MODEL_VERSION],
    );
    if (!row) return undefined;
    const { version, at, snapshot } = row;
    const model = DecisionModel.restore(JSON.parse(snapshot) as Snapshot);
    return { model, version, at, saved: { version, characters: snapshot.length } };
  }

  async save(projectId: string, { model, version, at }: FoldedModel): Promise<FoldedModel['saved']> {
    const snapshot = JSON.stringify(model.snapshot());
    await this.database.query(
      `insert into model_snapshots values ($1, $2, $3, $4, $5) on conflict (project_id, model_version) do update
       set (version, at, snapshot) = (excluded.version, excluded.at, excluded.snapshot)
       where model_snapshots.version < excluded.version`,
      [projectId, MODEL_VERSION, version, at, snapshot],
    );
    return { version, characters: snapshot.length };
  }
}
