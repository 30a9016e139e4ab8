import { setImmediate as nextTurn } from 'node:timers/promises';
import { currentTypeVersion } from '@countersign/contracts';
import type { Recorded } from '@countersign/contracts';
import type { Database } from '../database/database.js';
import { Outage, sqlState } from '../database/outage.js';
import { Conflict, Duplicate } from './commit.js';
import type { Commit, NewEvent } from './commit.js';
import { BETWEEN_ROWS, encodeRow } from './rows.js';
import type { ColumnOrder } from './rows.js';

const MAX_BATCH_BYTES = 4 * 2 ** 20;
const MAX_QUEUED_BYTES = 96 * 2 ** 20;
const MAX_QUEUED_COMMITS = 10_000;
/** While one write has taken this long, further commits are refused rather than queued. */
const STALLED_MS = 5000;
/** How long an unhurried commit waits for company. */
const LINGER_MS = 20;
const UNIQUE_VIOLATION = '23505';

interface Pending {
  commit: Commit;
  events: string[];
  rows: { table: string; line: string }[];
  bytes: number;
  resolve(recorded: Recorded[]): void;
  reject(error: unknown): void;
}

/** Gathers the commits that arrive while one is in flight into a single call, and so a single fsync. */
export class Appender {
  private queue: Pending[] = [];
  private queuedBytes = 0;
  private draining: Promise<void> | undefined;
  private lingering: NodeJS.Timeout | undefined;
  private writingSince = Infinity;

  constructor(
    private readonly database: Database,
    private readonly columnOrder: ColumnOrder,
    private readonly onCommitted: (recorded: Recorded[], previousAt: number) => void,
  ) {}

  /** Resolves once the commit is durable. Rejects with `Conflict`, or `Outage` if the result is unknown. */
  append(commit: Commit): Promise<Recorded[]> {
    return new Promise((resolve, reject) => {
      const stalled = performance.now() - this.writingSince > STALLED_MS;
      if (stalled || this.queue.length >= MAX_QUEUED_COMMITS || this.queuedBytes >= MAX_QUEUED_BYTES) {
        throw new Outage('PostgreSQL is not keeping up with writes.');
      }
      const events = commit.events.map(encodeEvent);
      const rows = commit.rows.map(({ table, row }) => {
        const columns = this.columnOrder.get(table);
        if (!columns) throw new Error(`No migration has created the table ${table}.`);
        return { table, line: encodeRow(columns.map((column) => row[column])) };
      });
      const bytes = rows.reduce((sum, { line }) => sum + line.length, 0);
      this.queuedBytes += bytes;
      this.queue.push({ commit, events, rows, bytes, resolve, reject });
      if (commit.unhurried) this.lingering ??= setTimeout(() => this.start(), LINGER_MS);
      else this.start();
    });
  }

  private start(): void {
    clearTimeout(this.lingering);
    this.lingering = undefined;
    this.draining ??= this.drain();
  }

  private async drain(): Promise<void> {
    await nextTurn();
    const mustWrite = ({ commit }: Pending): boolean => !commit.unhurried || !this.lingering;
    while (this.queue.some(mustWrite)) await this.write(this.takeBatch());
    this.writingSince = Infinity;
    this.draining = undefined;
  }

  /** Guards are checked before anything is written, so a commit waits if the batch already writes its streams. */
  private takeBatch(): Pending[] {
    const batch: Pending[] = [];
    const written = new Set<string>();
    let bytes = 0;
    this.queue = this.queue.filter((pending) => {
      const { expected, events, cursor } = pending.commit;
      if (bytes > MAX_BATCH_BYTES || (cursor && written.has(cursor.name))) return true;
      for (const streamId of expected.keys()) if (written.has(streamId)) return true;
      for (const { streamId } of events) written.add(streamId);
      if (cursor) written.add(cursor.name);
      bytes += pending.bytes;
      batch.push(pending);
      return false;
    });
    this.queuedBytes -= bytes;
    return batch;
  }

  private async write(batch: Pending[]): Promise<void> {
    let result: AppendResult;
    this.writingSince = performance.now();
    try {
      result = await callAppend(this.database, batch);
    } catch (error) {
      return this.isolate(batch, error);
    }
    if (result.conflicts) {
      const losers = new Set(result.conflicts);
      for (const index of losers) batch[index]?.reject(new Conflict());
      const others = batch.filter((_, index) => !losers.has(index));
      return others.length > 0 ? this.write(others) : undefined;
    }
    let position = result.head;
    const all: Recorded[] = [];
    for (const pending of batch) {
      const recorded = pending.commit.events.map((event) => ({ position: ++position, ...event }));
      for (const event of recorded) all.push(event);
      pending.resolve(recorded);
    }
    if (all.length > 0) this.onCommitted(all, result.head_at?.getTime() ?? 0);
  }

  /** Halves a refused batch until the commit at fault stands alone, so that it alone fails. */
  private async isolate(batch: Pending[], error: unknown): Promise<void> {
    if (error instanceof Outage) {
      // Those still waiting would only meet the same outage later.
      for (const pending of [...batch, ...this.queue.splice(0)]) pending.reject(error);
      this.queuedBytes = 0;
    } else if (batch.length === 1) {
      batch[0]?.reject(sqlState(error) === UNIQUE_VIOLATION ? new Duplicate(String(error)) : error);
    } else {
      await this.write(batch.slice(0, batch.length >> 1));
      await this.write(batch.slice(batch.length >> 1));
    }
  }
}

function encodeEvent({ at, projectId, streamId, version, actor, event, traceparent }: NewEvent): string {
  const { type, ...data } = event;
  const body = [JSON.stringify(actor), JSON.stringify(data), traceparent];
  return encodeRow([new Date(at), projectId, streamId, version, currentTypeVersion(type), type, ...body]);
}

interface AppendResult {
  head: number;
  head_at: Date | null;
  conflicts: number[] | null;
}

async function callAppend(database: Database, batch: Pending[]): Promise<AppendResult> {
  const guards: string[] = [];
  const moves: string[] = [];
  const linesByTable = new Map<string, string[]>();
  for (const [index, { commit, rows }] of batch.entries()) {
    for (const [streamId, version] of commit.expected) guards.push(encodeRow([index, streamId, version]));
    if (commit.cursor) {
      const { name, revision, to } = commit.cursor;
      moves.push(encodeRow([index, name, revision, to.position, new Date(to.at)]));
    }
    for (const { table, line } of rows) {
      if (!linesByTable.get(table)?.push(line)) linesByTable.set(table, [line]);
    }
  }
  const tableRows = [...linesByTable.values()].map((lines) => lines.join(BETWEEN_ROWS));
  const variadic = tableRows.map((_, index) => `$${index + 6}, `).join('');
  const [result] = await database.query<AppendResult>(
    `select * from append_batch($1, $2, $3, $4, $5, ${variadic}'')`,
    [
      guards.join(BETWEEN_ROWS),
      moves.join(BETWEEN_ROWS),
      batch.flatMap(({ events }) => events).join(BETWEEN_ROWS),
      batch.flatMap(({ commit }) => commit.erased),
      [...linesByTable.keys()],
      ...tableRows,
    ],
  );
  return result as AppendResult;
}
