import { EventStore } from '@countersign/event-store';
import type { Snapshot, Unit } from '@countersign/event-store';
import { Injectable } from '@nestjs/common';
import { RunEffects } from '../../chains/run-effects.js';
import { reviewAggregate } from '../review-view.js';
import type { Review } from '../rules/review.js';
import { Deadlines } from './deadlines.js';
import { loadRunSteps } from './run-steps.js';

/** Ends a whole request, chain or not, without a decision. */
@Injectable()
export class Withdrawals {
  constructor(
    private readonly store: EventStore,
    private readonly deadlines: Deadlines,
    private readonly effects: RunEffects,
  ) {}

  /** Closes the open request for a subject. A unique index makes racing newcomers take turns. */
  async supersede(unit: Unit, projectId: string, subject: string, by: string): Promise<void> {
    const [row] = await this.store.database.query<Snapshot<Review>>(
      'select version, state from reviews where open_subject = $1 and project_id = $2',
      [subject, projectId],
    );
    if (row) await this.withdraw(unit, unit.assume(reviewAggregate, row), 'superseded', by);
  }

  async withdraw(
    unit: Unit,
    review: Review,
    reason: 'cancelled' | 'superseded',
    supersededBy?: string,
  ): Promise<void> {
    const steps: Review[] = [];
    // What was already due, such as the end of an undo window, happened first.
    for (const step of await loadRunSteps(unit, review)) steps.push(await this.deadlines.catchUp(unit, step));
    const { seat } = review.header;
    const first = steps.find(({ id }) => id === seat?.firstReviewId);
    // A run may be between two steps, so the orchestrator is told directly.
    if (seat && first && !first.withdrawn)
      unit.append(reviewAggregate, first, [{ type: 'review.run_withdrawn', runId: seat.runId, reason }]);
    await this.effects.close(unit, steps, reason, supersededBy);
  }
}
