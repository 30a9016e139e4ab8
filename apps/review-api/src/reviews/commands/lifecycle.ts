import { accepted, readMembers, refuse } from '@countersign/contracts';
import type { RedeemDto, ResubmitDto } from '@countersign/contracts';
import { sha256 } from '@countersign/crypto';
import { EventStore } from '@countersign/event-store';
import { Injectable } from '@nestjs/common';
import { ReviewQueries } from '../queries/review-queries.js';
import { ReviewContext } from '../review-context.js';
import { checkPayload } from '../rules/fields.js';
import { admitCancel, admitResubmission, redeem, resubmitted } from '../rules/lifecycle.js';
import { authorization, settledAt } from '../rules/review.js';
import { changeReview, putFor } from './acting.js';
import type { Changed, Participant } from './acting.js';
import { Withdrawals } from './withdrawals.js';

/** What an agent can do to its own request after creating it. */
@Injectable()
export class Lifecycle {
  constructor(
    private readonly store: EventStore,
    private readonly context: ReviewContext,
    private readonly queries: ReviewQueries,
    private readonly withdrawals: Withdrawals,
  ) {}

  cancel(who: Participant, id: string): Promise<Changed> {
    return changeReview(this.store, who, id, async (review, acting, unit) => {
      accepted(admitCancel(review, acting));
      if (settledAt(review) === undefined) await this.withdrawals.withdraw(unit, review, 'cancelled');
      return [];
    });
  }

  resubmit(who: Participant, id: string, { payload, version }: ResubmitDto): Promise<Changed> {
    return changeReview(this.store, who, id, async (review, acting, unit) => {
      accepted(admitResubmission(review, acting, version));
      const { fields } = await this.context.fields(review, payload, unit.read);
      return (
        checkPayload(fields, payload, review.header.dialect) ?? [
          resubmitted(review, putFor(unit, review, payload)),
        ]
      );
    });
  }

  /** A chain run is redeemed once, so every step defers to its first. */
  async redeem(
    who: Participant,
    id: string,
    { idempotency_key: key, approved_digest: digest }: RedeemDto,
  ): Promise<Changed> {
    const { seat } = (await this.queries.get(who.projectId, id)).header;
    return changeReview(this.store, who, seat?.firstReviewId ?? id, async (review, acting, unit) => {
      const events = accepted(redeem(review, acting, key && sha256(`${review.id}:${key}`, 'base64url')));
      const approved =
        digest && (await readMembers(unit.read, authorization(review)?.notes)).get('approved_digest');
      if (!digest || (approved && approved.approximate === digest)) return events;
      return refuse(
        'conflict',
        'digest_mismatch',
        'The approved value is not the one with that digest. Read approved_value again.',
        'approved_digest',
      );
    });
  }
}
