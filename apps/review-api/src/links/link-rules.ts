import { actorLabel, refuse } from '@countersign/contracts';
import type { Actor, Refused, TemplateDefinition } from '@countersign/contracts';
import { finalDecision, hasEnded } from '../reviews/rules/review.js';
import type { Review } from '../reviews/rules/review.js';
import { unlessEntitled, unlessUndecided } from '../reviews/rules/standing.js';
import type { Acting } from '../reviews/rules/standing.js';
import type { Link } from './link.js';

export type LinkStatus = 'active' | keyof typeof WHY_CLOSED;

const WHY_CLOSED = {
  used: 'You have already answered through this link. There is nothing more to do.',
  returned: 'You have handed this request back to its sender.',
  revoked: 'This link has been withdrawn. Ask the sender for a new one.',
  expired: 'This link has expired. Ask the sender for a new one.',
  closed: 'This request no longer needs your answer.',
};

export function linkStatus(link: Link, review: Review, now: number): LinkStatus {
  if (finalDecision(review)?.by.id === link.id) return 'used';
  if (link.closed) return link.closed;
  if (now >= link.expiresAt) return 'expired';
  const overdue = now >= (review.header.timeout?.at ?? Infinity);
  return hasEnded(review) || overdue || review.link?.id !== link.id ? 'closed' : 'active';
}

export function linkClosed(status: keyof typeof WHY_CLOSED): Refused {
  return refuse('gone', 'link_closed', WHY_CLOSED[status]);
}

/** Refuses a link that nobody may issue. */
export function unlessShareable(
  { header, terms }: Review,
  template: TemplateDefinition | undefined,
  email: string | undefined,
): Refused | undefined {
  if (template?.enable_review_links === false) {
    const message = `The template ${template.slug} does not allow outside signers. Set its enable_review_links.`;
    return refuse('forbidden', 'review_links_disabled', message);
  }
  if (terms.monitoring)
    return refuse(
      'conflict',
      'monitoring_requires_veto_or_confirm',
      'Only a signed-in person can veto or confirm.',
    );
  if (header.createdBy.type === 'person' && header.createdBy.name === email?.toLowerCase())
    return refuse('forbidden', 'self_review', 'That address submitted this review. Choose another signer.');
  return undefined;
}

/** A link lends its issuer's own say, so they must have one. */
export function unlessMayIssue(review: Review, issuer: Acting): Refused | undefined {
  return unlessUndecided(review, issuer.now) ?? unlessEntitled(review, issuer);
}

/** Whether the issuer could still decide. A colleague's claim does not take a link away. */
export function keepsSay(review: Review, issuer: Acting): boolean {
  return unlessEntitled({ ...review, claimedBy: undefined }, issuer) === undefined;
}

export function unlessMayRevoke({ issuedBy }: Link, { actor, role }: Acting): Refused | undefined {
  if (issuedBy.id === actor.id || role === 'admin') return undefined;
  return refuse(
    'forbidden',
    'not_link_issuer',
    'Only whoever issued this link, or an administrator, can revoke it.',
  );
}

/**
 * An answer carries an email address only if nobody but its owner could have given it. The issuer
 * of an open link has seen the token, so there it carries the issuer's name.
 */
export function signerOf({ id, issuedBy, requireCode }: Link, email: string | undefined): Actor {
  const proven = requireCode || issuedBy.type === 'system';
  return { type: 'signer', id, name: proven ? email : `link from ${actorLabel(issuedBy)}` };
}
