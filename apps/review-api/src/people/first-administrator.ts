import { RefusalError, systemActor } from '@countersign/contracts';
import { EventStore } from '@countersign/event-store';
import { Settings } from '@countersign/runtime';
import { Injectable } from '@nestjs/common';
import { Projects } from '../projects/projects.js';
import { People } from './people.js';

@Injectable()
export class FirstAdministrator {
  constructor(
    private readonly store: EventStore,
    private readonly settings: Settings,
    private readonly projects: Projects,
    private readonly people: People,
  ) {}

  /** The lines to print, at each start until the first project has an administrator who has joined. */
  async invite(): Promise<string[]> {
    try {
      return await this.welcome();
    } catch (error) {
      // Another replica, starting at the same moment, has just invited them.
      if (error instanceof RefusalError && error.refusal.code === 'already_member') return this.welcome();
      throw error;
    }
  }

  private welcome(): Promise<string[]> {
    const email = this.settings.adminEmail;
    return this.store.transact(systemActor('setup'), async (unit) => {
      const [project] = await this.projects.all();
      if (!project) return [];
      const members = await this.people.list(project.id);
      if (members.some(({ role, status }) => role === 'admin' && status === 'active')) return [];
      const person =
        (await this.people.loadByEmail(unit, project.id, email)) ??
        (await this.people.invite(unit, project.id, { email, role: 'admin' }));
      if (person.status !== 'invited') return [];
      const { url } = this.people.welcome(unit, person, { printed: true });
      return [
        '',
        `Open the inbox as ${person.email}; this link sets the password and works once:`,
        `  ${url}`,
      ];
    });
  }
}
