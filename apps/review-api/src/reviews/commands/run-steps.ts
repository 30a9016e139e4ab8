import type { EventStore, Unit } from '@countersign/event-store';
import { reviewAggregate } from '../review-view.js';
import type { Review } from '../rules/review.js';

export async function stepIds(store: EventStore, projectId: string, runId: string): Promise<string[]> {
  const rows = await store.database.query<{ id: string }>(
    'select id from reviews where run_id = $1 and project_id = $2',
    [runId, projectId],
  );
  return rows.map(({ id }) => id).sort();
}

export function loadSteps(unit: Unit, projectId: string, runId: string): Promise<Review[]> {
  return unit.find(reviewAggregate, projectId, { run_id: runId });
}

/** Every review of the same request: the steps of its chain run, or just itself. */
export async function loadRunSteps(unit: Unit, review: Review): Promise<Review[]> {
  const { seat } = review.header;
  return seat ? loadSteps(unit, review.projectId, seat.runId) : [review];
}
