import { randomUUID } from 'node:crypto';
import { RefusalError } from '@countersign/contracts';
import type { Actor, Identified, Recorded, Row, Timer } from '@countersign/contracts';
import type { Sealer } from '@countersign/crypto';
import { Appender } from './append/appender.js';
import { Conflict } from './append/commit.js';
import type { Commit, CursorMove, Mark } from './append/commit.js';
import { observeAppend } from './append/observe.js';
import { readColumnOrder } from './append/rows.js';
import type { ColumnOrder } from './append/rows.js';
import { Draft, sameTimer, Unit } from './append/unit.js';
import type { Clock } from './clock.js';
import type { Database } from './database/database.js';
import { Outage } from './database/outage.js';
import { LogReader } from './read/log-reader.js';
import { Vault } from './read/vault.js';
import { Views } from './read/views.js';
import type { Snapshot } from './read/views.js';
import { currentTraceparent, telemetry } from './telemetry.js';

const MAX_ATTEMPTS = 50;

type Settler = (committed: boolean) => void;

/** Consecutive events, and the event that they follow. */
export interface LogBatch {
  after: Mark;
  events: Recorded[];
}

/** How this process's timer runner learns of a timer that is being committed. */
export interface TimerListener {
  /** If the work can start at once, takes a slot and returns true: the row is then stored already leased. */
  reserve(id: string, timer: Timer): boolean;
  settle(snapshot: Snapshot, timer: Timer, outcome: { reserved: boolean; committed: boolean }): void;
}

export class EventStore {
  /** Names this process in leases. */
  readonly replicaId = randomUUID();
  readonly views: Views;
  readonly vault: Vault;
  readonly log: LogReader;
  readonly timerListeners = new Map<string, TimerListener>();
  private readonly appender: Appender;
  private readonly commitListeners: ((batch: LogBatch) => void)[] = [];

  private constructor(
    readonly database: Database,
    readonly clock: Clock,
    sealer: Sealer,
    columnOrder: ColumnOrder,
    readonly logId: string,
  ) {
    this.views = new Views(database);
    this.vault = new Vault(database, sealer);
    this.log = new LogReader(database);
    this.appender = new Appender(database, columnOrder, (events, at) => {
      const after = { position: (events[0]?.position ?? 1) - 1, at };
      for (const listener of this.commitListeners) listener({ after, events });
    });
  }

  /** The database must be migrated. Refuses a master key other than the one that it was first opened with. */
  static async open(database: Database, sealer: Sealer, clock: Clock): Promise<EventStore> {
    const [identity] = await database.query<{ id: string; key_check: string }>(
      'update log_identity set key_check = coalesce(key_check, $1) returning *',
      [sealer.derive('key check').toString('hex')],
    );
    if (identity?.key_check !== sealer.derive('key check').toString('hex')) {
      throw new Error(
        'COUNTERSIGN_MASTER_KEY is not the master key that this database was set up with, so its secrets ' +
          'cannot be opened. Set the original key, or restore master.key in the data folder.',
      );
    }
    return new EventStore(database, clock, sealer, await readColumnOrder(database), identity.id);
  }

  onCommitted(listener: (batch: LogBatch) => void): void {
    this.commitListeners.push(listener);
  }

  draft(): Draft {
    return new Draft(this.views, this.vault, this.clock.now());
  }

  /**
   * Runs a command and commits what it wrote, again from the start if it lost a race. `retrying`
   * tells it to bypass any cache.
   */
  async transact<T>(actor: Actor, command: (unit: Unit, retrying: boolean) => T | Promise<T>): Promise<T> {
    const traceparent = currentTraceparent();
    const cause = traceparent ? { actor, traceparent } : { actor };
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      const draft = this.draft();
      try {
        const result = await command(new Unit(draft, cause), attempt > 0);
        if (!draft.isEmpty) await this.commit(draft);
        return result;
      } catch (error) {
        const staleRefusal = error instanceof RefusalError && draft.assumed && attempt === 0;
        if (!(error instanceof Conflict) && !staleRefusal) throw error;
      }
    }
    throw new Outage('Too many others are changing the same thing.');
  }

  /** Stores a draft's events with their views and timers, and moves a consumer's cursor in the same commit. */
  async commit(draft: Draft, cursor?: CursorMove): Promise<void> {
    const settlers: Settler[] = [];
    let committed = false;
    try {
      const commit = this.prepare(draft, cursor, settlers);
      const watched = telemetry.tracer ?? telemetry.meter;
      await (watched
        ? observeAppend(commit, () => this.appender.append(commit))
        : this.appender.append(commit));
      committed = true;
    } finally {
      for (const settle of settlers) settle(committed);
    }
  }

  /** Takes or renews a lease that one replica holds at a time. */
  async holdLease(name: string): Promise<boolean> {
    const held = await this.database.query(
      `insert into leases values ($1, $2, now() + lease_length()) on conflict (name) do update
       set holder = excluded.holder, until = excluded.until where leases.holder = $2 or leases.until < now() returning 1`,
      [name, this.replicaId],
    );
    return held.length > 0;
  }

  /** Lets other replicas take over at once, rather than when the leases run out. */
  async releaseLeases(): Promise<void> {
    await this.database.query('delete from leases where holder = $1', [this.replicaId]);
  }

  /** Adds a settler for each timer that a runner has been told of, even if it then throws. */
  private prepare(draft: Draft, cursor: CursorMove | undefined, settlers: Settler[]): Commit {
    const commit: Commit = {
      expected: new Map(),
      events: draft.events,
      rows: [...draft.rows],
      erased: draft.erased,
      unhurried: draft.unhurried,
      cursor,
    };
    for (const [id, { aggregate, loaded, current, restored }] of draft.streams) {
      commit.expected.set(id, loaded?.version ?? 0);
      if (!current || (current === loaded && !restored)) continue;
      const { state, version } = current;
      const columns = aggregate.columns?.(state);
      const row = { project_id: state.projectId, id, version, state: JSON.stringify(state), ...columns };
      commit.rows.push({ table: aggregate.table, row });

      const timer = aggregate.timer?.(state);
      if (restored ? !aggregate.timer : sameTimer(timer, loaded && aggregate.timer?.(loaded.state))) continue;
      const listener = restored ? undefined : this.timerListeners.get(aggregate.kind);
      const reserved = Boolean(timer && listener?.reserve(id, timer));
      commit.rows.push({
        table: 'timers',
        row: timerRow(aggregate.kind, state, timer, reserved && this.replicaId),
      });
      if (timer && listener)
        settlers.push((committed) => listener.settle(current, timer, { reserved, committed }));
    }
    return commit;
  }
}

function timerRow(kind: string, stream: Identified, timer: Timer | undefined, holder: string | false): Row {
  return {
    stream_id: stream.id,
    project_id: stream.projectId,
    kind,
    lane: timer?.lane ?? '',
    due_at: timer && new Date(timer.dueAt),
    queue: timer?.queue?.name,
    queue_position: timer?.queue?.position,
    leased_by: holder || null,
  };
}
