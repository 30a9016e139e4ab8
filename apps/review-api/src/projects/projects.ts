import { accepted, found, policyOf, projectAggregate, RefusalError, refuse } from '@countersign/contracts';
import type {
  CreateProjectDto,
  Destination,
  Project,
  ProjectEvent,
  ProjectSettings,
  ProjectSettingsDto,
  SecretRef,
} from '@countersign/contracts';
import { newSigningSecret } from '@countersign/crypto';
import { EventStore, viewTable } from '@countersign/event-store';
import type { Migration, Unit } from '@countersign/event-store';
import { LogTail } from '@countersign/messaging';
import { CallbackGuard } from '@countersign/runtime';
import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { LogCache } from '../caching/log-cache.js';

export const projectsMigration: Migration = {
  name: 'projects-1',
  sql: viewTable('projects', 'slug text not null unique'),
};

export function sealDestination(unit: Unit, owner: string, destination: Destination): SecretRef {
  return unit.putSecret(owner, JSON.stringify(destination));
}

@Injectable()
export class Projects {
  private readonly cache: LogCache<Project>;

  constructor(
    private readonly store: EventStore,
    private readonly guard: CallbackGuard,
    tail: LogTail,
  ) {
    this.cache = new LogCache(store, tail, projectAggregate.kind);
  }

  /** May be a moment old. A decision loads the project in its own unit instead. */
  async get(id: string): Promise<Project> {
    return found(await this.cache.get(id, () => this.store.views.state(projectAggregate, id, id)), 'project');
  }

  /** Oldest first. The first project's administrators run the installation. */
  async all(): Promise<Project[]> {
    const rows = await this.store.database.query<{ state: Project }>(
      'select state from projects order by id',
    );
    return rows.map(({ state }) => state);
  }

  async create(unit: Unit, { name, slug = slugOf(name) }: CreateProjectDto): Promise<Project> {
    if ((await this.store.database.query('select from projects where slug = $1', [slug])).length > 0) {
      throw new RefusalError(
        refuse('conflict', 'slug_taken', `A project already has the slug ${slug}. Choose another.`, 'slug'),
      );
    }
    const id = unit.newId();
    const secret = unit.putSecret(id, newSigningSecret());
    return unit.append(projectAggregate, { projectId: id, id }, [
      { type: 'project.created', slug, name, secret },
    ]);
  }

  async configure(
    caller: Caller,
    { default_policy, slack_webhook_url, ...plain }: ProjectSettingsDto,
  ): Promise<Project> {
    if (slack_webhook_url) accepted(await this.guard.check(slack_webhook_url, [], 'slack_webhook_url'));
    return this.change(caller, (project, unit) => {
      const changes: Partial<ProjectSettings> = { ...plain };
      if (default_policy) changes.default_policy = policyOf(default_policy, project.settings.default_policy);
      if (slack_webhook_url !== undefined) {
        changes.slack_webhook =
          slack_webhook_url === null ? null : sealDestination(unit, project.id, { url: slack_webhook_url });
      }
      return { type: 'project.configured', changes };
    });
  }

  rotateSecret(caller: Caller, overlapSeconds: number): Promise<Project> {
    return this.change(caller, (project, unit) => ({
      type: 'project.secret_rotated',
      secret: unit.putSecret(project.id, newSigningSecret()),
      previousUntil: unit.now + overlapSeconds * 1000,
    }));
  }

  change(
    { actor, projectId }: Caller,
    decide: (project: Project, unit: Unit) => ProjectEvent,
  ): Promise<Project> {
    return this.store.transact(actor, async (unit) => {
      const project = found(await unit.load(projectAggregate, projectId, projectId), 'project');
      return unit.append(projectAggregate, project, [decide(project, unit)]);
    });
  }

  /** Refuses a URL that this project may not call back. */
  async checkCallback(projectId: string, url: string, param: string): Promise<void> {
    accepted(await this.guard.check(url, (await this.get(projectId)).settings.callback_hosts, param));
  }
}

function slugOf(name: string): string {
  return (
    name
      .normalize('NFKD')
      .toLowerCase()
      .match(/[a-z0-9]+/g)
      ?.join('-')
      .slice(0, 100) ?? 'project'
  );
}
