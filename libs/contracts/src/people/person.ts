import { started } from '../log/aggregate.js';
import type { Aggregate, Identified } from '../log/aggregate.js';
import type { SecretRef, Stamp } from '../log/recorded.js';
import type { Role } from '../projects/access.js';

const MAX_SESSIONS = 20;
const MAX_WELCOME_LINKS = 10;

/** A token that opens something until a time. Its id is a digest of the token. */
export interface Pass {
  id: string;
  expiresAt: number;
}

export interface Session extends Pass {
  method: 'password' | 'oidc';
}

export type PersonEvent =
  // A project's founder brings their password with them.
  | { type: 'person.invited'; email: string; name?: string; role: Role; password?: SecretRef }
  | { type: 'person.role_changed'; role: Role }
  | { type: 'person.removed' }
  // `mail` is the sealed URL, when it is to be emailed.
  | { type: 'person.link_issued'; link: Pass; replacesEarlier: boolean; mail?: SecretRef }
  // Ends every other session, and every link.
  | { type: 'person.password_set'; password: SecretRef; name?: string; keptSession?: string }
  | { type: 'person.signed_in'; session: Session }
  | { type: 'person.signed_out'; session: string; reason: 'asked' | 'switched' | 'expired' };

/** One email address in one project. */
export interface Person extends Identified {
  /** In lower case. */
  email: string;
  name?: string;
  role: Role;
  status: 'invited' | 'active' | 'removed';
  /** A sealed hash. */
  password?: SecretRef;
  sessions: Session[];
  links: Pass[];
  invitedAt: number;
  signedInAt?: number;
}

function evolve(state: Person | undefined, event: PersonEvent, { streamId, projectId, at }: Stamp): Person {
  if (event.type === 'person.invited') {
    const { type, ...invited } = event;
    const status = event.password ? 'active' : 'invited';
    return { id: streamId, projectId, ...invited, status, sessions: [], links: [], invitedAt: at };
  }
  const person = started(state);
  switch (event.type) {
    case 'person.role_changed':
      return { ...person, role: event.role };
    case 'person.removed':
      return { ...person, status: 'removed', password: undefined, sessions: [], links: [] };
    case 'person.link_issued': {
      const earlier = event.replacesEarlier ? [] : person.links;
      return { ...person, links: [...earlier, event.link].slice(-MAX_WELCOME_LINKS) };
    }
    case 'person.password_set':
      return {
        ...person,
        status: 'active',
        password: event.password,
        name: event.name ?? person.name,
        sessions: person.sessions.filter(({ id }) => id === event.keptSession),
        links: [],
      };
    case 'person.signed_in':
      return {
        ...person,
        status: 'active',
        sessions: [...person.sessions, event.session].slice(-MAX_SESSIONS),
        // Joining by single sign-on uses up the invitation.
        links: person.status === 'invited' ? [] : person.links,
        signedInAt: at,
      };
    case 'person.signed_out':
      return { ...person, sessions: person.sessions.filter(({ id }) => id !== event.session) };
  }
}

/** Only review-api writes it. It lives here because delivery-worker reads it to address notifications. */
export const personAggregate: Aggregate<Person, PersonEvent> = {
  kind: 'person',
  table: 'people',
  evolve,
  columns: ({ email, role, status, sessions }) => ({
    email,
    role: status === 'removed' ? null : role,
    first_expiry: sessions[0] && new Date(Math.min(...sessions.map(({ expiresAt }) => expiresAt))),
  }),
};
