import { refuse } from '@countersign/contracts';
import type { Person, Refused } from '@countersign/contracts';

/** Refuses to take the role from the last administrator. One who has not joined cannot replace one who has. */
export function unlessReplaceable(person: Person, colleagues: Person[]): Refused | undefined {
  const replaces = ({ id, role, status }: Person): boolean =>
    id !== person.id && role === 'admin' && (status === 'active' || status === person.status);
  if (person.role !== 'admin' || colleagues.some(replaces)) return undefined;
  return refuse(
    'conflict',
    'last_administrator',
    'This is the project’s last administrator. First make someone else one, and have them sign in.',
  );
}
