import type { EventStore } from '@countersign/event-store';
import { ageOf, gauges } from '@countersign/runtime';

// The counters name the projects, and each project's oldest review is one step into an index.
const QUEUE = `
  select coalesce(sum(waiting), 0)::bigint as waiting, min((
    select id::text collate "C" from reviews where project_id = queues.project_id and status = 'pending'
    order by reviews.id limit 1)) as oldest
  from (select project_id, sum(reviews) as waiting from review_counts where status = 'pending' group by 1) queues`;

export function watchReviewQueue({ database, clock }: EventStore): void {
  gauges(
    {
      countersign_reviews_pending: 'Reviews that wait for an answer',
      countersign_oldest_pending_review_seconds: 'The age of the oldest of those reviews',
    },
    async (report) => {
      const [queue] = await database.query<{ waiting: number; oldest: string | null }>(QUEUE);
      report('countersign_reviews_pending', queue?.waiting ?? 0);
      report('countersign_oldest_pending_review_seconds', ageOf(queue?.oldest, clock.now()));
    },
  );
}
