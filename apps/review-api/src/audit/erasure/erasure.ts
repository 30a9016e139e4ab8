import { contentOwner, found, RefusalError, refuse } from '@countersign/contracts';
import type { Actor } from '@countersign/contracts';
import { EventStore } from '@countersign/event-store';
import { Injectable } from '@nestjs/common';
import { reviewAggregate } from '../../reviews/review-view.js';
import { settledAt } from '../../reviews/rules/review.js';
import type { Review } from '../../reviews/rules/review.js';

@Injectable()
export class Erasure {
  constructor(private readonly store: EventStore) {}

  /** The steps of a chain share their content, so they are erased together. Erasing again adds no event. */
  erase(actor: Actor, projectId: string, id: string): Promise<Review> {
    return this.store.transact(actor, async (unit) => {
      const review = found(await unit.load(reviewAggregate, projectId, id), 'review');
      if (settledAt(review) === undefined) {
        const message = 'Only a settled request can be erased. Cancel it first, or wait for its decision.';
        throw new RefusalError(refuse('conflict', 'review_not_settled', message));
      }
      const owner = contentOwner(id, review.header);
      const steps = review.header.seat
        ? await this.store.database.query<{ id: string }>('select id from reviews where run_id = $1', [owner])
        : [{ id }];
      for (const step of await Promise.all(
        steps.map((other) => unit.load(reviewAggregate, projectId, other.id)),
      )) {
        if (step && !step.erased) unit.append(reviewAggregate, step, [{ type: 'review.erased', owner }]);
      }
      unit.erase(owner);
      return found(await unit.load(reviewAggregate, projectId, id), 'review');
    });
  }
}
