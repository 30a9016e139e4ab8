import type { EventStore, LogBatch } from '@countersign/event-store';
import type { LogTail } from '@countersign/messaging';
import { LRUCache } from 'lru-cache';

/** Even if news of a change never arrives, nothing is older than this: a revoked key stops within a second. */
const MAX_AGE_MS = 800;

/** Remembers lookups of things that rarely change, until the log says that one of their kind has. */
export class LogCache<V> {
  private readonly entries = new LRUCache<string, Promise<V | undefined>>({
    max: 5000,
    ttl: MAX_AGE_MS,
    ttlResolution: 50,
  });

  constructor(store: EventStore, tail: LogTail, kind: string) {
    const prefix = `${kind}.`;
    const clearOnChange = ({ events }: LogBatch): void => {
      if (this.entries.size > 0 && events.some(({ event }) => event.type.startsWith(prefix)))
        this.entries.clear();
    };
    // The tail alone could run after this replica has answered the request that made the change.
    store.onCommitted(clearOnChange);
    tail.listen(clearOnChange);
  }

  get(key: string, load: () => Promise<V | undefined>): Promise<V | undefined> {
    let entry = this.entries.get(key);
    if (!entry) {
      this.entries.set(key, (entry = load()));
      const forget = (): boolean => this.entries.delete(key);
      entry.then((value) => value ?? forget(), forget);
    }
    return entry;
  }
}
