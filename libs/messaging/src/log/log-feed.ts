import type { Recorded } from '@countersign/contracts';
import { Alarm } from '@countersign/event-store';
import type { LogBatch, LogReader, Mark } from '@countersign/event-store';

const SILENCE_MS = 500;
const GAP_MS = 5;
const PAGE = 500;
const MAX_BUFFERED_EVENTS = 5000;

/** The feed followed events that the table does not have: the database was restored from a backup. */
export class Diverged extends Error {}

export function markOf({ position, at }: Mark): Mark {
  return { position, at };
}

/** Turns batches that may be lost, late or repeated into the log, exactly and in order. */
export class LogFeed {
  private offered: LogBatch[] = [];
  private buffered = 0;
  /** The last read of the table did not reach its end. */
  private behind = false;
  private readonly alarm: Alarm;

  constructor(
    private readonly log: LogReader,
    private readonly signal: AbortSignal,
  ) {
    this.alarm = new Alarm(signal);
  }

  offer(batch: LogBatch): void {
    if (this.buffered > MAX_BUFFERED_EVENTS) this.forget();
    this.buffered += batch.events.length;
    this.offered.push(batch);
    this.alarm.ring();
  }

  forget(): void {
    this.offered = [];
    this.buffered = 0;
  }

  /** The events that follow the mark, if the broker has brought them. Empty after a gap or a silence. */
  async fromBroker(mark: Mark): Promise<Recorded[]> {
    let gapUntil: number | undefined;
    for (;;) {
      const events = this.take(mark);
      if (events.length > 0 || this.behind || this.signal.aborted) return events;
      // Commits from two processes often pass each other on the way, so a gap gets a moment to close.
      if (this.offered.length > 0) gapUntil ??= performance.now() + GAP_MS;
      const patience = gapUntil === undefined ? SILENCE_MS : gapUntil - performance.now();
      if (patience <= 0 || !(await this.alarm.sleep(patience))) return [];
    }
  }

  async fromTable(mark: Mark): Promise<Recorded[]> {
    const waiting = new Set(this.offered);
    const events = await this.log.read({ after: mark.position - 1, limit: PAGE });
    this.behind = events.length === PAGE;
    if (mark.position > 0) {
      const marked = events.shift();
      if (marked?.position !== mark.position || marked.at !== mark.at) throw new Diverged();
    }
    // Whatever was offered before this read is in the table, or else was never part of this log.
    if (!this.behind) this.keep(this.offered.filter((batch) => !waiting.has(batch)));
    return events;
  }

  /** Takes what chains on from the mark, and drops what the mark has passed. */
  private take(mark: Mark): Recorded[] {
    const taken: Recorded[] = [];
    let last = mark;
    const ahead = this.offered
      .sort((left, right) => left.after.position - right.after.position)
      .filter(({ after, events }) => {
        const seen = last.position - after.position;
        if (seen >= events.length) return false;
        if (seen < 0 || taken.length >= PAGE || (events[seen - 1] ?? after).at !== last.at) return true;
        taken.push(...events.slice(seen));
        last = taken.at(-1) ?? last;
        return false;
      });
    this.keep(ahead);
    return taken;
  }

  private keep(batches: LogBatch[]): void {
    this.offered = batches;
    this.buffered = batches.reduce((sum, { events }) => sum + events.length, 0);
  }
}
