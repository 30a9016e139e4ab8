import type { Person, Role } from '@countersign/contracts';

export function holding(role: Role, members: Person[]): Person[] {
  return members.filter((member) => member.role === role && member.status === 'active');
}

/** Members only: an agent chooses the assignee, and must not be able to make us write to any address. */
export function assignedTo(assignee: string, members: Person[]): Person[] {
  const name = assignee.toLowerCase();
  const role = /^(?:role:)?(admin|reviewer)$/.exec(name)?.[1] as Role | undefined;
  if (!role) return members.filter(({ id, email }) => name === id || name === email);
  // Administrators may decide a reviewer's work, but hear of it only if there is no reviewer.
  const holders = holding(role, members);
  return holders.length > 0 ? holders : holding('admin', members);
}
