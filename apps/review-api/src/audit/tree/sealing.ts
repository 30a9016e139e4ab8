import { Alarm, Background, EventStore, pause } from '@countersign/event-store';
import { LogTail } from '@countersign/messaging';
import { Injectable } from '@nestjs/common';
import type { OnApplicationBootstrap } from '@nestjs/common';
import { Trees } from './trees.js';

const GATHER_MS = 400;
const LEASE_TRUSTED_MS = 2000;
const PROJECTS_A_ROUND = 256;

/** Seals new events off the request path. With nothing to seal it runs no query, not even for its lease. */
@Injectable()
export class Sealing implements OnApplicationBootstrap {
  private readonly unsealed = new Set<string>();
  private readonly reported = new Set<string>();
  private readonly alarm: Alarm;
  private lease = { held: false, askedAt: -Infinity };
  /** Whether `unsealed` holds everything, including what a restart or a failed round has dropped. */
  private complete = false;

  constructor(
    private readonly store: EventStore,
    private readonly trees: Trees,
    private readonly background: Background,
    tail: LogTail,
  ) {
    this.alarm = new Alarm(background.signal);
    tail.listen(({ events }) => {
      for (const { projectId } of events) this.unsealed.add(projectId);
      this.alarm.ring();
    });
  }

  onApplicationBootstrap(): void {
    this.background.repeat('sealing the audit log', async (signal) => {
      if (this.complete && this.unsealed.size === 0) await this.alarm.sleep(3_600_000);
      await pause(GATHER_MS, signal);
      if (!signal.aborted && (await this.leads())) await this.sealAll(signal);
    });
  }

  private async leads(): Promise<boolean> {
    const askedAt = performance.now();
    if (askedAt - this.lease.askedAt > LEASE_TRUSTED_MS)
      this.lease = { held: await this.store.holdLease('audit sealing'), askedAt };
    return this.lease.held;
  }

  private async sealAll(signal: AbortSignal): Promise<void> {
    if (!this.complete) for (const id of await this.trees.behind()) this.unsealed.add(id);
    this.complete = false;
    const waiting = [...this.unsealed];
    this.unsealed.clear();
    while (waiting.length > 0 && !signal.aborted) {
      const { unfinished, damaged } = await this.trees.grow(waiting.splice(0, PROJECTS_A_ROUND));
      waiting.push(...unfinished);
      for (const project of damaged.filter((id) => !this.reported.has(id))) {
        this.reported.add(project);
        this.background.log.error(
          { project },
          'the audit tree was changed in the database, so sealing has stopped',
        );
      }
    }
    this.complete = true;
  }
}
