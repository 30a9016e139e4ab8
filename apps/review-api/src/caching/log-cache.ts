import type { EventStore, LogBatch } from '@countersign/event-store';
import type { LogTail } from '@countersign/messaging';
import { LRUCache } from 'lru-cache';

/** Even if news of a change never arrives, nothing is older than this: a revoked key stops within a second. */
const MAX_AGE_MS = 800;

/** Remembers lookups of things that rarely change, until the log says that one of these kinds has. */
export class LogCache<V> {
  private readonly entries = new LRUCache<string, Promise<V | undefined>>({
    max: 1000,
    ttl: MAX_AGE_MS,
    ttlResolution: 50,
  });

  constructor(store: EventStore, tail: LogTail, ...kinds: string[]) {
    const changes = new RegExp(`^(${kinds.join('|')})\\.`);
    const clearOnChange = ({ events }: LogBatch): void => {
      if (this.entries.size > 0 && events.some(({ event }) => changes.test(event.type))) this.entries.clear();
    };
    // The tail alone could run after this replica has answered the request that made the change.
    store.onCommitted(clearOnChange);
    tail.listen(clearOnChange);
  }

  forget(key: string): void {
    this.entries.delete(key);
  }

  get(key: string, load: () => Promise<V | undefined>): Promise<V | undefined> {
    let entry = this.entries.get(key);
    if (!entry) {
      this.entries.set(key, (entry = load()));
      const forget = (): void => this.forget(key);
      entry.then((value) => value ?? forget(), forget);
    }
    return entry;
  }
}
