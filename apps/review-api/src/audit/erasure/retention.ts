import { systemActor } from '@countersign/contracts';
import type { Project } from '@countersign/contracts';
import { Background, EventStore } from '@countersign/event-store';
import { LogTail } from '@countersign/messaging';
import { Injectable } from '@nestjs/common';
import type { OnApplicationBootstrap } from '@nestjs/common';
import { Projects } from '../../projects/projects.js';
import { Erasure } from './erasure.js';

const RETENTION = systemActor('retention');
const POLL_MS = 2000;
const BATCH = 200;
const DAY_MS = 86_400_000;

/** Erases what has been settled for longer than its project keeps content. Without such a project, it runs no query. */
@Injectable()
export class Retention implements OnApplicationBootstrap {
  private limited: Project[] = [];
  private stale = true;

  constructor(
    private readonly store: EventStore,
    private readonly projects: Projects,
    private readonly erasure: Erasure,
    private readonly background: Background,
    tail: LogTail,
  ) {
    tail.listen(({ events }) => {
      this.stale ||= events.some(({ event }) => event.type === 'project.configured');
    });
  }

  onApplicationBootstrap(): void {
    this.background.every('retention', POLL_MS, async (signal) => {
      while (!signal.aborted && (await this.eraseSome()));
    });
  }

  private async eraseSome(): Promise<boolean> {
    if (this.stale) await this.reload();
    if ((await this.expired()).length === 0 || !(await this.store.holdLease('retention'))) return false;
    // Erasure is for ever, so it never goes by a remembered setting.
    await this.reload();
    const expired = await this.expired();
    await Promise.all(expired.map(({ projectId, id }) => this.erasure.erase(RETENTION, projectId, id)));
    return expired.length > 0;
  }

  private async reload(): Promise<void> {
    this.stale = false;
    const all = await this.projects.all().catch((error: unknown) => {
      this.stale = true;
      throw error;
    });
    this.limited = all.filter(({ settings }) => settings.retention_days !== null);
  }

  /** One review of each request, since erasing a step erases its whole run. */
  private async expired(): Promise<{ projectId: string; id: string }[]> {
    if (this.limited.length === 0) return [];
    const now = this.store.clock.now();
    return this.store.database.query(
      `select distinct on (coalesce(run_id, id)) project_id as "projectId", id from (
         select due.* from unnest($1::uuid[], $2::timestamptz[]) limits (project, cutoff), lateral (
           select project_id, id, run_id from reviews
           where project_id = project and retained_since <= cutoff order by retained_since limit $3) due
         limit $3) batch`,
      [
        this.limited.map(({ id }) => id),
        this.limited.map(({ settings }) => new Date(now - (settings.retention_days as number) * DAY_MS)),
        BATCH,
      ],
    );
  }
}
