import { refuse } from '@countersign/contracts';
import type { Actor, Refused, Role, Scope, SecretRef } from '@countersign/contracts';

/** Who is asking, in which project, and what they may do. */
export interface Caller {
  projectId: string;
  actor: Actor;
  scopes: readonly Scope[];
  /** The roles that a review can be assigned to. */
  role: Role | null;
  /** An API key's own prefix, and the secret that signs its `/v1` callbacks. */
  key?: { prefix: string; signingSecret: SecretRef };
  /** The id of a signed-in person's session. */
  session?: string;
}

/** Enough to look a caller up again later. */
export type CallerRef = Pick<Caller, 'projectId' | 'actor' | 'session'>;

export function may({ scopes }: Pick<Caller, 'scopes'>, scope: Scope): boolean {
  return scopes.includes(scope) || scopes.includes('admin');
}

/** One scope, any of several, or `member` for any valid credential. */
export type Need = Scope | Scope[] | 'member';

export function lacking(caller: Caller, need: Need): Refused | undefined {
  if (need === 'member') return undefined;
  const scopes = [need].flat();
  if (scopes.some((scope) => may(caller, scope))) return undefined;
  const remedy = caller.key ? 'Use a key that has it.' : 'Ask an administrator for a role that has it.';
  return refuse('forbidden', 'insufficient_scope', `This needs the scope ${scopes.join(' or ')}. ${remedy}`);
}
