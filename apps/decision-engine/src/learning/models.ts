import type { ModelEvent } from '@countersign/contracts';
import { Background, Database, Outage, toRecorded } from '@countersign/event-store';
import type { EventRow } from '@countersign/event-store';
import { Injectable, Optional } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { DecisionModel } from '../model/index.js';
import { ModelSnapshots } from './model-snapshots.js';
import type { FoldedModel } from './model-snapshots.js';
import { modelStreamId } from './model-stream.js';
import { teach } from './teach.js';

/** An event takes up to 3 ms to learn, so a page holds the event loop briefly and a restart refolds for under a second. */
const PAGE = 20;
export const SNAPSHOT_EVERY = 200;

/** For all projects together, counted in characters of snapshot. */
const MEMORY_BUDGET = 64 * 2 ** 20;
const CHARACTERS_AN_EVENT = 4096;

function estimatedSize({ version, saved }: FoldedModel): number {
  return saved.characters + (1 + version - saved.version) * CHARACTERS_AN_EVENT;
}

/**
 * The models of recently active projects. They learn from committed events alone, read in order from the table,
 * so every replica holds the same model and a command that loses a race leaves no trace.
 */
@Injectable()
export class Models {
  private readonly held: LRUCache<string, FoldedModel>;
  /** One catch-up at a time for each project. */
  private readonly turns = new Map<string, Promise<unknown>>();

  constructor(
    private readonly database: Database,
    private readonly snapshots: ModelSnapshots,
    private readonly background: Background,
    @Optional() budget: number = MEMORY_BUDGET,
  ) {
    // A model larger than the whole budget is held alone.
    const sizeCalculation = (folded: FoldedModel): number => Math.min(budget, estimatedSize(folded));
    this.held = new LRUCache({ maxSize: budget, sizeCalculation });
  }

  /** It has learned everything committed before this call. It is shared, so only read it. */
  async current(projectId: string): Promise<DecisionModel> {
    const catchUp = (): Promise<DecisionModel> => this.catchUp(projectId);
    const turn = (this.turns.get(projectId) ?? Promise.resolve()).then(catchUp, catchUp);
    this.turns.set(projectId, turn);
    try {
      return await turn;
    } finally {
      if (this.turns.get(projectId) === turn) this.turns.delete(projectId);
    }
  }

  private async catchUp(projectId: string): Promise<DecisionModel> {
    const held = this.held.get(projectId);
    // It is put back only when whole, and with its new size.
    this.held.delete(projectId);
    const folded =
      (await this.advance(projectId, held)) ??
      (await this.advance(projectId, await this.snapshots.load(projectId))) ??
      (await this.advance(projectId, untaught()));
    if (!folded) throw new Outage('The log changed while a model was being read from it.');
    this.held.set(projectId, folded);
    return folded.model;
  }

  /** Gives nothing if the model has learned from an event that the log does not hold. */
  private async advance(
    projectId: string,
    folded: FoldedModel | undefined,
  ): Promise<FoldedModel | undefined> {
    if (!folded) return undefined;
    for (let more = true; more;) {
      if (this.background.signal.aborted) throw new Outage('The decision engine is stopping.');
      const rows = await this.database.query<EventRow>(
        `select * from events where stream_id = $1 and version >= $2 order by version limit ${PAGE}`,
        [modelStreamId(projectId), folded.version],
      );
      more = rows.length === PAGE;
      if (folded.version > 0 && rows.shift()?.at.getTime() !== folded.at) return undefined;
      for (const { event, version, at } of rows.map(toRecorded<ModelEvent>)) {
        teach(folded.model, event);
        Object.assign(folded, { version, at });
      }
      if (folded.version - folded.saved.version >= SNAPSHOT_EVERY)
        folded.saved = await this.snapshots.save(projectId, folded);
    }
    return folded;
  }
}

function untaught(): FoldedModel {
  return { model: DecisionModel.create(), version: 0, at: 0, saved: { version: 0, characters: 0 } };
}
