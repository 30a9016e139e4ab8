import { systemActor } from '@countersign/contracts';
import { Background, EventStore, TimerRunner } from '@countersign/event-store';
import type { Unit } from '@countersign/event-store';
import { Injectable } from '@nestjs/common';
import type { OnApplicationBootstrap } from '@nestjs/common';
import { ReviewContext } from '../review-context.js';
import { reviewAggregate } from '../review-view.js';
import { approveAsIs } from '../rules/edits.js';
import type { Review } from '../rules/review.js';
import { dueEvent, nextDue, TIMEOUT } from '../rules/timeline.js';
import { readPayload, storeAnswer } from './acting.js';

/** Does what time alone does to a review: ends undo windows, applies deadlines, escalates. */
@Injectable()
export class Deadlines implements OnApplicationBootstrap {
  constructor(
    private readonly store: EventStore,
    private readonly background: Background,
    private readonly context: ReviewContext,
  ) {}

  onApplicationBootstrap(): void {
    new TimerRunner(this.store, this.background, {
      aggregate: reviewAggregate,
      concurrency: 256,
      run: async ({ state: { projectId, id } }): Promise<void> => {
        await this.store.transact(TIMEOUT, async (unit) => {
          const review = await unit.load(reviewAggregate, projectId, id);
          return review && this.catchUp(unit, review);
        });
      },
    }).start();
  }

  /** Appends everything that is due by now. */
  async catchUp(unit: Unit, review: Review): Promise<Review> {
    const due = nextDue(review);
    if (!due || due.at > unit.now) return review;
    const approves = due.what === 'decide' && due.outcome === 'approved';
    const content = storeAnswer(
      unit,
      review,
      {},
      approves ? approveAsIs(await readPayload(unit, review)) : undefined,
    );
    const event = dueEvent(review, due, await this.context.policyFor(unit, review), content);
    const { stage } = review;
    const actor =
      stage.is === 'answered'
        ? stage.decision.by
        : due.what === 'escalate'
          ? systemActor('escalation')
          : TIMEOUT;
    return this.catchUp(unit, unit.as(actor).append(reviewAggregate, review, [event]));
  }
}
