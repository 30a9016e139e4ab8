import { RefusalError, systemActor } from '@countersign/contracts';
import type { CreateProjectDto, CreateTemplateDto, Project } from '@countersign/contracts';
import { EventStore } from '@countersign/event-store';
import type { Unit } from '@countersign/event-store';
import { Settings } from '@countersign/runtime';
import { Injectable } from '@nestjs/common';
import { Credentials } from '../access/credentials.js';
import { Keys } from '../keys/keys.js';
import type { IssuedKey } from '../keys/keys.js';
import { Templates } from '../templates/templates.js';
import { Projects } from './projects.js';

const SETUP = systemActor('setup');

const EMAIL_REVIEW: CreateTemplateDto = {
  slug: 'email-review',
  name: 'Email review',
  fields: [
    { name: 'to', label: 'To', type: 'text' },
    { name: 'subject', label: 'Subject', type: 'text', editable: true },
    { name: 'body', label: 'Body', type: 'markdown', editable: true },
    { name: 'tone', label: 'Tone', type: 'text', editable: true },
  ],
};

export interface Founded {
  project: Project;
  adminKey: IssuedKey;
}

/** Made on the first start alone. The agent's key cannot decide, and the administrator's cannot approve its own. */
export interface FirstStart extends Founded {
  agentKey?: IssuedKey;
}

/** Sets up a project so that it can be used at once. */
@Injectable()
export class Founding {
  constructor(
    private readonly store: EventStore,
    private readonly settings: Settings,
    private readonly projects: Projects,
    private readonly keys: Keys,
    private readonly credentials: Credentials,
    private readonly templates: Templates,
  ) {}

  async found(unit: Unit, input: CreateProjectDto, bootstrap?: { token?: string }): Promise<Founded> {
    const project = await this.projects.create(unit, input);
    await this.templates.create(unit, project.id, EMAIL_REVIEW);
    return { project, adminKey: this.issueAdminKey(unit, project, bootstrap) };
  }

  /** Replicas may race here: the project's unique slug lets one win. */
  async start(): Promise<FirstStart | undefined> {
    const token = this.settings.adminKey;
    try {
      return await this.store.transact(SETUP, async (unit) => {
        const [first] = await this.projects.all();
        if (first) return void (token && (await this.adopt(unit, first, token)));
        const founded = await this.found(unit, { name: 'Default' }, { token });
        // An operator who supplies the key has asked for no credentials in the output.
        return token
          ? founded
          : { ...founded, agentKey: this.keys.issue(unit, founded.project.id, { name: 'First agent' }) };
      });
    } catch (error) {
      if (error instanceof RefusalError && error.refusal.code === 'slug_taken') return this.start();
      throw error;
    }
  }

  /** A new COUNTERSIGN_ADMIN_KEY replaces the earlier one, which is also the way back from a lost key. */
  private async adopt(unit: Unit, project: Project, token: string): Promise<void> {
    if (await this.credentials.find('key', token)) return;
    for (const key of await this.keys.list(project.id)) {
      if (key.bootstrap) await this.keys.revoke(unit, project.id, key.id);
    }
    this.issueAdminKey(unit, project, { token });
  }

  private issueAdminKey(unit: Unit, project: Project, bootstrap?: { token?: string }): IssuedKey {
    return this.keys.issue(unit, project.id, { name: 'Administrator', scopes: ['admin'] }, bootstrap);
  }
}
