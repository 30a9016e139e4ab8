import { actorLabel, refuse } from '@countersign/contracts';
import type { Actor, Refused, Role } from '@countersign/contracts';
import type { Review } from './review.js';

/** Who is acting on a review, and when. */
export interface Acting {
  actor: Actor;
  role: Role | null;
  now: number;
  /** For an outside signer: the link that they hold, and who issued it. */
  link?: { id: string; issuedBy: Actor };
}

/** Refuses unless the review is still undecided. Timers can run late, so time is judged here. */
export function unlessUndecided({ stage, header }: Review, now: number): Refused | undefined {
  if (stage.is === 'decided' || stage.is === 'answered') return alreadyDecided();
  if (stage.is === 'closed') return ended(stage.reason);
  return header.timeout && now >= header.timeout.at ? ended('timeout') : undefined;
}

export function alreadyDecided(): Refused {
  return refuse(
    'conflict',
    'review_already_decided',
    'This review has already been decided. Read it for the result.',
  );
}

function ended(reason: string): Refused {
  const why = reason === 'timeout' ? 'its deadline passed' : `it was ${reason}`;
  return refuse('conflict', 'review_expired', `This review is closed: ${why}. The agent must ask again.`);
}

/** Refuses anyone who may not answer this review. */
export function unlessEntitled(review: Review, acting: Acting): Refused | undefined {
  const { createdBy, seat } = review.header;
  const { actor, link } = acting;
  if (actor.id === createdBy.id || link?.issuedBy.id === createdBy.id) {
    return refuse(
      'forbidden',
      'self_review',
      'A credential cannot review what it submitted, even through a link. Someone else must decide.',
    );
  }
  if (link && (review.link?.id !== link.id || acting.now >= review.link.expiresAt)) {
    return refuse(
      'gone',
      'link_closed',
      'This link has expired or been withdrawn. Ask the sender for a new one.',
    );
  }
  const code = seat ? 'chain_step_not_authorized' : 'not_assignee';
  if (seat?.signer && !link)
    return refuse('forbidden', code, 'This step is for an outside signer, who decides through their link.');
  if (!link && !isAssignee(review.assignee, acting)) {
    return refuse(
      'forbidden',
      code,
      `This review is assigned to ${review.assignee}. They must decide, or an administrator must reassign it.`,
    );
  }
  if (
    seat &&
    identities(acting).some((identity) => seat.earlierDeciders.includes(identity)) &&
    !isNamed(review.assignee, actor)
  ) {
    return secondSeat();
  }
  if (!link && review.claimedBy && review.claimedBy.id !== actor.id) {
    return refuse(
      'conflict',
      'review_claimed',
      `${actorLabel(review.claimedBy)} has claimed this review. They, or an administrator, can release it.`,
    );
  }
  return undefined;
}

export function secondSeat(): Refused {
  return refuse(
    'forbidden',
    'chain_step_not_authorized',
    'You have already decided in this chain run. Someone else must take this step.',
  );
}

/** Every name under which one human or key could act twice: a signer counts as their email and as the link's issuer. */
export function identities({ actor, link }: Pick<Acting, 'actor' | 'link'>): string[] {
  const own = [actor.id, ...(actor.type !== 'key' && actor.name ? [actor.name.toLowerCase()] : [])];
  return link && link.issuedBy.type !== 'system' ? [...own, ...identities({ actor: link.issuedBy })] : own;
}

/** The values of `assignee` that let this caller decide. */
export function assigneeNames({ actor, role }: Pick<Acting, 'actor' | 'role'>): string[] {
  const roles = role === 'admin' ? ['admin', 'reviewer'] : role === 'reviewer' ? ['reviewer'] : [];
  return [actor.id, actorLabel(actor).toLowerCase(), ...roles.flatMap((name) => [name, `role:${name}`])];
}

function isAssignee(assignee: string | undefined, acting: Acting): boolean {
  return assignee === undefined || assigneeNames(acting).includes(assignee.toLowerCase());
}

function isNamed(assignee: string | undefined, actor: Actor): boolean {
  return assignee !== undefined && assigneeNames({ actor, role: null }).includes(assignee.toLowerCase());
}

export function unlessOwner({ header }: Review, { actor, role }: Acting, verb: string): Refused | undefined {
  if (actor.id === header.createdBy.id || role === 'admin') return undefined;
  return refuse(
    'forbidden',
    'not_review_owner',
    `Only the key that created this review, or an administrator, can ${verb} it.`,
  );
}
