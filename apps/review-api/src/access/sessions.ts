import { personAggregate, refuse } from '@countersign/contracts';
import type { Actor, Person, Refused, Role, Scope, Session } from '@countersign/contracts';
import { randomToken } from '@countersign/crypto';
import { EventStore } from '@countersign/event-store';
import type { Unit } from '@countersign/event-store';
import { LogTail } from '@countersign/messaging';
import { Injectable } from '@nestjs/common';
import { LogCache } from '../caching/log-cache.js';
import type { Caller } from './caller.js';
import { Credentials, passId } from './credentials.js';

const SESSION_MS = 14 * 24 * 3600 * 1000;

const READING: Scope[] = ['reviews:read', 'templates:read', 'feedback:read', 'notes:read', 'stats:read'];

export const SCOPES_OF_ROLE: Record<Role, Scope[]> = {
  admin: ['admin'],
  reviewer: [...READING, 'reviews:decide', 'reviews:share', 'notes:write'],
  auditor: [...READING, 'audit:read'],
};

export interface SignedIn {
  person: Person;
  session: Session;
}

/** The token goes into the cookie and nowhere else. */
export interface Opened extends SignedIn {
  token: string;
}

export function actorOf({ id, email }: Person): Actor {
  return { type: 'person', id, name: email };
}

export function signedOut(): Refused {
  return refuse('unauthenticated', 'session_ended', 'This session has ended. Sign in again.');
}

/** Sessions are part of a person's stream, so whatever ends one also closes their streams and waits. */
@Injectable()
export class Sessions {
  private readonly holders: LogCache<Person>;

  constructor(
    private readonly store: EventStore,
    private readonly credentials: Credentials,
    tail: LogTail,
  ) {
    this.holders = new LogCache(store, tail, personAggregate.kind);
  }

  open(unit: Unit, person: Person, method: Session['method'], expiresAt = unit.now + SESSION_MS): Opened {
    const token = randomToken('css_');
    const session = { id: passId(token), method, expiresAt };
    this.credentials.add(unit, 'session', token, person);
    const events = [{ type: 'person.signed_in', session }] as const;
    return { token, session, person: unit.as(actorOf(person)).append(personAggregate, person, events) };
  }

  async callerByToken(token: string): Promise<Caller | undefined> {
    const person = await this.holders.get(token, async () => {
      const owner = await this.credentials.find('session', token);
      return owner && this.store.views.state(personAggregate, owner.projectId, owner.id);
    });
    return this.caller(person, passId(token));
  }

  async callerById(projectId: string, id: string, session: string | undefined): Promise<Caller | undefined> {
    return this.caller(await this.store.views.state(personAggregate, projectId, id), session);
  }

  private caller(person: Person | undefined, sessionId: string | undefined): Caller | undefined {
    const now = this.store.clock.now();
    const session = person?.sessions.find(({ id, expiresAt }) => id === sessionId && now < expiresAt);
    if (!person || !session) return undefined;
    const { projectId, role } = person;
    return { projectId, actor: actorOf(person), scopes: SCOPES_OF_ROLE[role], role, session: session.id };
  }
}
