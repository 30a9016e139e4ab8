import { isoTime } from '@countersign/contracts';
import type { Person } from '@countersign/contracts';
import type { Welcome } from './people.js';

/** What colleagues see of each other. */
export function presentColleague({ id, email, name, role }: Person): object {
  return { object: 'person', id, email, name: name ?? null, role };
}

export function presentPerson(person: Person): object {
  return {
    ...presentColleague(person),
    status: person.status,
    invited_at: isoTime(person.invitedAt),
    last_sign_in_at: isoTime(person.signedInAt),
  };
}

export function presentWelcome({ person, url, expiresAt, emailed }: Welcome): object {
  return { ...presentPerson(person), link: url, link_expires_at: isoTime(expiresAt), emailed };
}
