import { LOG_START } from '@countersign/event-store';
import type { Background, EventStore, Mark } from '@countersign/event-store';
import type { BatchListener, Broker } from '../brokers/broker.js';
import { Diverged, LogFeed, markOf } from './log-feed.js';

/** Shows this replica every event from now on, in order: for streams, waiters, caches and the relay. */
export class LogTail {
  private mark: Mark = LOG_START;
  private readonly listeners: BatchListener[] = [];

  constructor(
    private readonly store: EventStore,
    private readonly broker: Broker,
  ) {}

  /** Listeners have seen every event up to here. */
  get position(): number {
    return this.mark.position;
  }

  listen(listener: BatchListener): void {
    this.listeners.push(listener);
  }

  async start(background: Background): Promise<void> {
    const feed = new LogFeed(this.store.log, background.signal);
    this.broker.onAnnounced((batch) => feed.offer(batch));
    this.mark = await this.store.log.head();
    background.repeat('the log tail', async () => {
      const after = this.mark;
      let events = await feed.fromBroker(after);
      try {
        if (events.length === 0) events = await feed.fromTable(after);
      } catch (error) {
        if (!(error instanceof Diverged)) throw error;
        this.mark = await this.store.log.head();
      }
      const last = events.at(-1);
      if (!last) return;
      this.mark = markOf(last);
      for (const listener of this.listeners) {
        // One listener's fault must not hide, say, a revoked key from the others.
        try {
          listener({ after, events });
        } catch (error) {
          background.log.error({ err: error }, 'a listener to the log failed');
        }
      }
    });
  }
}
