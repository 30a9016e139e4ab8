import { EventStore } from '@countersign/event-store';
import type { Snapshot, Unit } from '@countersign/event-store';
import { Injectable } from '@nestjs/common';
import { ReviewContext } from '../review-context.js';
import { reviewAggregate } from '../review-view.js';
import { closed } from '../rules/lifecycle.js';
import { hasEnded } from '../rules/review.js';
import type { Review } from '../rules/review.js';
import { Deadlines } from './deadlines.js';
import { loadRunSteps } from './run-steps.js';

/** Closes the open request for a subject. A unique index makes racing newcomers take turns. */
@Injectable()
export class Superseding {
  constructor(
    private readonly store: EventStore,
    private readonly context: ReviewContext,
    private readonly deadlines: Deadlines,
  ) {}

  async supersede(unit: Unit, projectId: string, subject: string, by: string): Promise<void> {
    const [row] = await this.store.database.query<Snapshot<Review>>(
      'select version, state from reviews where open_subject = $1 and project_id = $2',
      [subject, projectId],
    );
    if (!row) return;
    const holder = unit.assume(reviewAggregate, row);
    // A run may be between two steps, so the orchestrator is told as well.
    if (holder.header.seat)
      unit.append(reviewAggregate, holder, [
        { type: 'review.run_superseded', runId: holder.header.seat.runId, by },
      ]);
    for (const step of await loadRunSteps(this.store, unit, holder)) {
      const review = await this.deadlines.catchUp(unit, step);
      if (hasEnded(review)) continue;
      unit.append(reviewAggregate, review, [
        closed(review, 'superseded', await this.context.policyFor(unit, review), by),
      ]);
    }
  }
}
