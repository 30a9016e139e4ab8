import { accepted, found, personAggregate, RefusalError, refuse, splitRef } from '@countersign/contracts';
import type { InviteDto, Person, Role, SecretRef } from '@countersign/contracts';
import { randomToken } from '@countersign/crypto';
import { EventStore, viewTable } from '@countersign/event-store';
import type { Migration, Unit } from '@countersign/event-store';
import { Settings } from '@countersign/runtime';
import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { Credentials, passId } from '../access/credentials.js';
import { unlessReplaceable } from './staffing.js';

const DAY_MS = 24 * 3600 * 1000;

export const peopleMigration: Migration = {
  name: 'people-1',
  sql: viewTable(
    'people',
    'email text not null, role text, first_expiry timestamptz, unique (email, project_id)',
  ),
};

/** The URL is shown once. */
export interface Welcome {
  person: Person;
  url: string;
  expiresAt: number;
  emailed: boolean;
}

/** Each hash has an owner of its own, so that replacing it can erase it. */
export function sealPassword(unit: Unit, hash: string): SecretRef {
  return unit.putSecret(unit.newId(), hash);
}

export function erasePassword(unit: Unit, { password }: Person): void {
  if (password) unit.erase(splitRef(password).owner);
}

/** Who belongs to a project, and in what role. */
@Injectable()
export class People {
  constructor(
    private readonly store: EventStore,
    private readonly credentials: Credentials,
    private readonly settings: Settings,
  ) {}

  list(projectId: string): Promise<Person[]> {
    return this.where('project_id = $1 and role is not null order by email', [projectId]);
  }

  /** In every project, the one most recently signed in to first. */
  async withEmail(email: string): Promise<Person[]> {
    const people = await this.where('email = $1 and role is not null order by id', [email]);
    return people.sort((left, right) => (right.signedInAt ?? 0) - (left.signedInAt ?? 0));
  }

  withExpiredSessions(now: number): Promise<Person[]> {
    return this.where('first_expiry <= $1 limit 1000', [new Date(now)]);
  }

  /** Also finds someone who has been removed. */
  async loadByEmail(unit: Unit, projectId: string, email: string): Promise<Person | undefined> {
    const [person] = await this.where('email = $1 and project_id = $2', [email.toLowerCase(), projectId]);
    return person && unit.load(personAggregate, projectId, person.id);
  }

  async load(unit: Unit, projectId: string, id: string): Promise<Person> {
    const person = await unit.load(personAggregate, projectId, id);
    return found(person?.status === 'removed' ? undefined : person, 'person');
  }

  /** Someone who returns keeps their id, so they still cannot decide what they once submitted. */
  async invite(unit: Unit, projectId: string, { email, role, name }: InviteDto): Promise<Person> {
    const known = await this.loadByEmail(unit, projectId, email);
    if (known && known.status !== 'removed') {
      const message = `${known.email} already belongs to this project. Change their role, or send them a new link.`;
      throw new RefusalError(refuse('conflict', 'already_member', message, 'email'));
    }
    return unit.append(personAggregate, known ?? { projectId, id: unit.newId() }, [
      { type: 'person.invited', email: email.toLowerCase(), name, role },
    ]);
  }

  /** A person who creates a project becomes its administrator, with the password that they already have. */
  async addFounder(unit: Unit, { actor, projectId: home }: Caller, projectId: string): Promise<void> {
    if (actor.type !== 'person') return;
    const { email, name, password } = await this.load(unit, home, actor.id);
    const hash = password && (await this.store.vault.open(password));
    unit.append(personAggregate, { projectId, id: unit.newId() }, [
      {
        type: 'person.invited',
        email,
        name,
        role: 'admin',
        password: hash ? sealPassword(unit, hash) : undefined,
      },
    ]);
  }

  /** A link that sets the password, once. Replicas each print one at start, so those leave the others working. */
  welcome(unit: Unit, person: Person, { printed = false } = {}): Welcome {
    const token = randomToken('csw_');
    const url = `${this.settings.publicUrl}/welcome#${token}`;
    const expiresAt = unit.now + (person.status === 'invited' ? 7 : 1) * DAY_MS;
    const emailed = !printed && this.settings.smtpUrl !== undefined;
    this.credentials.add(unit, 'welcome', token, person);
    const issued = unit.append(personAggregate, person, [
      {
        type: 'person.link_issued',
        link: { id: passId(token), expiresAt },
        replacesEarlier: !printed,
        mail: emailed ? unit.putSecret(person.id, url) : undefined,
      },
    ]);
    return { person: issued, url, expiresAt, emailed };
  }

  async loadByWelcome(unit: Unit, token: string): Promise<Person> {
    const owner = await this.credentials.find('welcome', token);
    const person = owner && (await unit.load(personAggregate, owner.projectId, owner.id));
    if (person?.links.some(({ id, expiresAt }) => id === passId(token) && unit.now < expiresAt))
      return person;
    const message = 'This link is unknown, used or expired. Ask an administrator for a new one.';
    throw new RefusalError(refuse('gone', 'invalid_link', message, 'token'));
  }

  async changeRole(unit: Unit, projectId: string, id: string, role: Role): Promise<Person> {
    const person = await this.load(unit, projectId, id);
    if (person.role === role) return person;
    await this.keepAnAdministrator(unit, person);
    return unit.append(personAggregate, person, [{ type: 'person.role_changed', role }]);
  }

  async remove(unit: Unit, projectId: string, id: string): Promise<Person> {
    const person = await this.load(unit, projectId, id);
    await this.keepAnAdministrator(unit, person);
    erasePassword(unit, person);
    return unit.append(personAggregate, person, [{ type: 'person.removed' }]);
  }

  /** Loading the other administrators guards them, so two cannot remove each other at once. */
  private async keepAnAdministrator(unit: Unit, person: Person): Promise<void> {
    const { projectId } = person;
    const admins = await this.where(`project_id = $1 and role = 'admin'`, [projectId]);
    const guarded = await Promise.all(admins.map(({ id }) => unit.load(personAggregate, projectId, id)));
    accepted(unlessReplaceable(person, guarded as Person[]));
  }

  private async where(condition: string, values: unknown[]): Promise<Person[]> {
    const sql = `select state from people where ${condition}`;
    return (await this.store.database.query<{ state: Person }>(sql, values)).map(({ state }) => state);
  }
}
