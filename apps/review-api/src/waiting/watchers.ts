import type { Recorded } from '@countersign/contracts';
import { LogTail } from '@countersign/messaging';
import { Injectable } from '@nestjs/common';

export type Watcher = (recorded: Recorded) => void;

/** Routes each event to those who wait on its stream or its project, so waking one costs the same among ten thousand. */
@Injectable()
export class Watchers {
  private readonly byId = new Map<string, Set<Watcher>>();
  private readonly closers = new Set<() => void>();
  private closing = false;

  constructor(private readonly tail: LogTail) {
    tail.listen(({ events }) => {
      if (this.byId.size === 0) return;
      for (const recorded of events) {
        for (const watcher of this.byId.get(recorded.projectId) ?? []) watcher(recorded);
        if (recorded.streamId === recorded.projectId) continue;
        for (const watcher of this.byId.get(recorded.streamId) ?? []) watcher(recorded);
      }
    });
  }

  /** Watchers have been shown every event up to here. */
  get position(): number {
    return this.tail.position;
  }

  /** How many streams and waits are open. */
  get count(): number {
    return this.closers.size;
  }

  /** `id` is a stream's or a project's. Returns the way to stop. */
  watch(id: string, watcher: Watcher): () => void {
    const watchers = this.byId.get(id) ?? new Set();
    this.byId.set(id, watchers.add(watcher));
    return () => {
      if (watchers.delete(watcher) && watchers.size === 0) this.byId.delete(id);
    };
  }

  /** Calls back when this replica shuts down, so that the client can carry on elsewhere. */
  onClosing(close: () => void): () => void {
    if (this.closing) queueMicrotask(close);
    this.closers.add(close);
    return () => this.closers.delete(close);
  }

  close(): void {
    this.closing = true;
    for (const close of this.closers) close();
  }
}
