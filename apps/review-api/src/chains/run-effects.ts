import { CHAIN_ENDINGS, systemActor } from '@countersign/contracts';
import type { ChainEnding, ClosedReason, Recorded, RunResult } from '@countersign/contracts';
import { EventStore } from '@countersign/event-store';
import type { Unit } from '@countersign/event-store';
import { Injectable } from '@nestjs/common';
import { loadSteps } from '../reviews/commands/run-steps.js';
import { ReviewContext } from '../reviews/review-context.js';
import { reviewAggregate } from '../reviews/review-view.js';
import { closed } from '../reviews/rules/lifecycle.js';
import { hasEnded } from '../reviews/rules/review.js';
import type { Review } from '../reviews/rules/review.js';

const STATUS = {
  'chain.completed': 'completed',
  'chain.rejected': 'rejected',
  'chain.aborted': 'aborted',
} as const;

/** What a run's progress means for its reviews. */
@Injectable()
export class RunEffects {
  constructor(
    private readonly store: EventStore,
    private readonly context: ReviewContext,
  ) {}

  /** Closes those of the reviews that are still open. */
  async close(unit: Unit, reviews: Review[], reason: ClosedReason, supersededBy?: string): Promise<void> {
    for (const review of reviews.filter((step) => !hasEnded(step))) {
      unit.append(reviewAggregate, review, [
        closed(review, reason, await this.context.policyFor(unit, review), supersededBy),
      ]);
    }
  }

  /** Tells every step how the run ended. Doing it twice changes nothing. */
  async end(unit: Unit, { event, projectId, streamId }: Recorded<ChainEnding>): Promise<void> {
    const steps = (await loadSteps(unit, projectId, streamId)).filter(({ run }) => !run);
    await this.close(unit, steps, event.type === 'chain.aborted' ? 'cancelled' : 'superseded');
    const result: RunResult = {
      status: STATUS[event.type],
      decision: 'decision' in event ? event.decision : undefined,
    };
    for (const step of steps) unit.append(reviewAggregate, step, [{ type: 'review.run_ended', result }]);
  }

  /** Whoever has heard that a run ended must find its reviews saying so, even if our own consumer is behind. */
  async upToDate(review: Review): Promise<Review> {
    const { seat } = review.header;
    if (!seat || review.run) return review;
    const [ending] = await this.store.log.read<ChainEnding>({ streamId: seat.runId, types: CHAIN_ENDINGS });
    if (!ending) return review;
    return this.store.transact(systemActor('review-api'), async (unit) => {
      await this.end(unit, ending);
      return (await unit.load(reviewAggregate, review.projectId, review.id)) ?? review;
    });
  }
}
