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

export async function loadSteps(
  store: EventStore,
  unit: Unit,
  projectId: string,
  runId: string,
): Promise<Review[]> {
  const ids = await stepIds(store, projectId, runId);
  const steps = await Promise.all(ids.map((id) => unit.load(reviewAggregate, projectId, id)));
  return steps.filter((step) => step !== undefined);
}

/** Every review of the same request: the steps of its chain run, or just itself. */
export async function loadRunSteps(store: EventStore, unit: Unit, review: Review): Promise<Review[]> {
  const { seat } = review.header;
  return seat ? loadSteps(store, unit, review.projectId, seat.runId) : [review];
}
