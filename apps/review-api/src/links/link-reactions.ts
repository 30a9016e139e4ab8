import { systemActor } from '@countersign/contracts';
import type { EventOf, Recorded, ReviewEvent } from '@countersign/contracts';
import type { Unit } from '@countersign/event-store';
import { ReactsTo } from '@countersign/messaging';
import { Controller } from '@nestjs/common';
import { ReviewContext } from '../reviews/review-context.js';
import { reviewAggregate } from '../reviews/review-view.js';
import type { Review } from '../reviews/rules/review.js';
import { unlessUndecided } from '../reviews/rules/standing.js';
import { Issuers } from './issuers.js';
import { Links } from './links.js';
import { rejectStep } from './rejection.js';

type Opened = EventOf<ReviewEvent, 'review.opened'>;

const LINKS = systemActor('links');

@Controller()
export class LinkReactions {
  constructor(
    private readonly links: Links,
    private readonly issuers: Issuers,
    private readonly context: ReviewContext,
  ) {}

  /** Without a mail server the letter is still ordered: its delivery fails in plain sight, and can be retried. */
  @ReactsTo<Opened>('review.opened', { when: ({ event }) => event.header.seat?.signer !== undefined })
  async inviteSigner(recorded: Recorded, unit: Unit): Promise<void> {
    const review = await undecided(recorded, unit);
    const signer = review?.header.seat?.signer;
    if (!signer) return;
    const { email, requireCode, expiresInSeconds } = signer;
    const refusal = await this.links.unlessShareable(review, email);
    if (refusal) return rejectStep(unit.as(LINKS), this.context, review, refusal.refused.message);
    const expiresAt = review.createdAt + expiresInSeconds * 1000;
    this.links.issue(unit.as(LINKS), review, { email, requireCode, expiresAt }, true);
  }

  @ReactsTo<ReviewEvent>('review.link_closed')
  async endUnsignedStep(recorded: Recorded, unit: Unit): Promise<void> {
    const review = await undecided(recorded, unit);
    if (!review?.header.seat?.signer || review.link) return;
    const why = recorded.actor.type === 'system' ? 'expired' : 'was revoked';
    await rejectStep(
      unit.as(LINKS),
      this.context,
      review,
      `The outside signer’s link ${why} before they answered.`,
    );
  }

  /** The link has already stopped working. This shows the review to its new assignee as pending. */
  @ReactsTo<ReviewEvent>('review.assigned', { independent: true })
  async withdrawFromFormerAssignee(recorded: Recorded, unit: Unit): Promise<void> {
    const review = await undecided(recorded, unit);
    const link = review && (await this.links.current(unit, review));
    if (!link || link.closed || (await this.issuers.standsBehind({ link, review }))) return;
    this.links.withdraw(unit.as(LINKS), { link, review });
  }
}

async function undecided({ projectId, streamId }: Recorded, unit: Unit): Promise<Review | undefined> {
  const review = await unit.load(reviewAggregate, projectId, streamId);
  return review && !unlessUndecided(review, unit.now) ? review : undefined;
}
