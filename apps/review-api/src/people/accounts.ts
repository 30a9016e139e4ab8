import { accepted, found, personAggregate, RefusalError, refuse, systemActor } from '@countersign/contracts';
import type { AcceptDto, ChangePasswordDto, Person, Session, SignInDto } from '@countersign/contracts';
import { hashPassword, hmac, sameSecret, Sealer } from '@countersign/crypto';
import { Background, EventStore, Outage } from '@countersign/event-store';
import type { Unit } from '@countersign/event-store';
import { Injectable } from '@nestjs/common';
import type { OnApplicationBootstrap } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { actorOf, Sessions, signedOut } from '../access/sessions.js';
import type { Opened, SignedIn } from '../access/sessions.js';
import { erasePassword, People, sealPassword } from './people.js';
import { Throttle } from './throttle.js';
import type { Allowance } from './throttle.js';

const SIGN_IN = systemActor('sign-in');
/** Hashes take turns, so this bounds the wait for one. */
const MAX_WAITING = 50;

/**
 * An account is an email address and its place in each project. Every project keeps its own hash of
 * the password, and a session reaches the projects whose hash it has matched. So a link from one
 * project's administrator can never open another project, whichever of them invited the address first.
 */
@Injectable()
export class Accounts implements OnApplicationBootstrap {
  private readonly saltKey: Buffer;
  private waiting = 0;

  constructor(
    private readonly store: EventStore,
    private readonly background: Background,
    private readonly people: People,
    private readonly sessions: Sessions,
    private readonly throttle: Throttle,
    sealer: Sealer,
  ) {
    this.saltKey = sealer.derive('password salts');
  }

  onApplicationBootstrap(): void {
    this.background.every('session expiry', 60_000, () => this.endExpiredSessions());
  }

  /** An unknown address costs the same hash, and gets the same answer, as a wrong password. */
  async signIn(input: SignInDto, address: string): Promise<Opened> {
    const email = input.email.trim().toLowerCase();
    const allowances: Allowance[] = [
      [`sign-in ${email} from ${address}`, 10],
      [`sign-in from ${address}`, 300],
      [`sign-in ${email}`, 50],
    ];
    await this.throttle.spend(allowances);
    const hash = await this.hash(email, input.password);
    const opened = await this.store.transact(SIGN_IN, async (unit) => {
      const [person] = await this.openedBy(hash, await this.loadAll(unit, email));
      if (person) return this.sessions.open(unit, person, 'password');
      throw new RefusalError(
        refuse('unauthenticated', 'invalid_credentials', 'The email or the password is wrong.'),
      );
    });
    await this.throttle.refund(allowances);
    return opened;
  }

  /** For an address that the identity provider has vouched for. Gives nothing unless it has been invited. */
  signInVerified(email: string): Promise<Opened | undefined> {
    return this.store.transact(SIGN_IN, async (unit) => {
      const [person] = await this.loadAll(unit, email);
      return person && this.sessions.open(unit, person, 'oidc');
    });
  }

  welcomed(token: string): Promise<Person> {
    return this.store.transact(SIGN_IN, (unit) => this.people.loadByWelcome(unit, token));
  }

  async accept({ token, password, name }: AcceptDto): Promise<Opened> {
    const { email } = await this.welcomed(token);
    await this.spendPasswordChange(email);
    const hash = await this.hash(email, password);
    return this.store.transact(SIGN_IN, async (unit) => {
      const person = await this.people.loadByWelcome(unit, token);
      return this.sessions.open(unit, setPassword(unit, person, hash, { name }), 'password');
    });
  }

  async changePassword(caller: Caller, input: ChangePasswordDto): Promise<void> {
    const { email } = (await this.store.transact(caller.actor, (unit) => this.signedIn(unit, caller))).person;
    await this.spendPasswordChange(email);
    const [before, after] = [
      await this.hash(email, input.current_password),
      await this.hash(email, input.password),
    ];
    await this.store.transact(caller.actor, async (unit) => {
      const places = await this.openedBy(before, await this.loadAll(unit, email));
      if (!places.some(({ id }) => id === caller.actor.id)) {
        const message = 'The current password is wrong. If you have none, ask an administrator for a link.';
        throw new RefusalError(refuse('forbidden', 'wrong_password', message, 'current_password'));
      }
      for (const person of places) setPassword(unit, person, after, { keptSession: caller.session });
    });
  }

  signOut(caller: Caller): Promise<void> {
    return this.store.transact(caller.actor, async (unit) => {
      const { person, session } = await this.signedIn(unit, caller);
      unit.append(personAggregate, person, [
        { type: 'person.signed_out', session: session.id, reason: 'asked' },
      ]);
    });
  }

  /** The new session ends when the old one would have. */
  switchProject(caller: Caller, projectId: string): Promise<Opened> {
    return this.store.transact(caller.actor, async (unit) => {
      const { person, session } = await this.signedIn(unit, caller);
      const places = await this.within({ person, session }, await this.loadAll(unit, person.email));
      const there = found(
        places.find((place) => place.projectId === projectId),
        'project',
      );
      unit.append(personAggregate, person, [
        { type: 'person.signed_out', session: session.id, reason: 'switched' },
      ]);
      return this.sessions.open(unit, there, session.method, session.expiresAt);
    });
  }

  async signedIn(unit: Unit, { projectId, actor, session: id }: Caller): Promise<SignedIn> {
    if (actor.type !== 'person') {
      const message = 'This is for a signed-in person. To describe an API key, use /auth/key-info.';
      throw new RefusalError(refuse('forbidden', 'person_required', message));
    }
    const person = await unit.load(personAggregate, projectId, actor.id);
    const session = person?.sessions.find((other) => other.id === id);
    return accepted<SignedIn>(person && session ? { person, session } : signedOut());
  }

  /** The account's places that this session may switch to. */
  async within({ person, session }: SignedIn, places: Person[]): Promise<Person[]> {
    if (session.method === 'oidc') return places;
    const hash = await this.hashOf(person);
    return hash ? this.openedBy(hash, places) : [];
  }

  private async openedBy(hash: string, places: Person[]): Promise<Person[]> {
    const hashes = await Promise.all(places.map((person) => this.hashOf(person)));
    return places.filter((_, index) => sameSecret(hash, hashes[index] ?? ''));
  }

  private async hashOf({ password }: Person): Promise<string | undefined> {
    return password && this.store.vault.open(password);
  }

  /** The salt belongs to the address, so one hash serves all its projects. */
  private async hash(email: string, password: string): Promise<string> {
    if (this.waiting >= MAX_WAITING) throw new Outage('Too many passwords are waiting to be checked.');
    this.waiting++;
    return hashPassword(password, hmac(this.saltKey, email)).finally(() => this.waiting--);
  }

  /** Setting a password shows whether another project has the same one, so it counts as a guess. */
  private spendPasswordChange(email: string): Promise<void> {
    return this.throttle.spend([[`password ${email}`, 10]]);
  }

  private async loadAll(unit: Unit, email: string): Promise<Person[]> {
    const known = await this.people.withEmail(email);
    const loaded = await Promise.all(
      known.map(({ projectId, id }) => unit.load(personAggregate, projectId, id)),
    );
    return (loaded as Person[]).filter(({ status }) => status !== 'removed');
  }

  /** Requests check the time themselves. This closes the event streams that such sessions left open. */
  private async endExpiredSessions(): Promise<void> {
    for (const { projectId, id } of await this.people.withExpiredSessions(this.store.clock.now())) {
      await this.store.transact(SIGN_IN, async (unit) => {
        const person = found(await unit.load(personAggregate, projectId, id), 'person');
        const expired = person.sessions.filter(({ expiresAt }) => expiresAt <= unit.now);
        unit.append(
          personAggregate,
          person,
          expired.map(({ id }) => ({ type: 'person.signed_out', session: id, reason: 'expired' }) as const),
        );
      });
    }
  }
}

function setPassword(
  unit: Unit,
  person: Person,
  hash: string,
  rest: { name?: string; keptSession?: Session['id'] },
): Person {
  erasePassword(unit, person);
  return unit
    .as(actorOf(person))
    .append(personAggregate, person, [
      { type: 'person.password_set', password: sealPassword(unit, hash), ...rest },
    ]);
}
