import type { Aggregate, Delivery, DeliveryEvent, DeliveryStatus, ProfileName } from '@countersign/contracts';
import { viewTable } from '@countersign/event-store';
import type { Migration, ViewRow } from '@countersign/event-store';
import { evolve } from './delivery.js';

export interface DeliveryRow extends ViewRow<Delivery> {
  status: DeliveryStatus;
  profile: ProfileName;
  event_type: string;
  review_id: string | null;
  run_id: string | null;
  subscription_id: string | null;
}

export const deliveryAggregate: Aggregate<Delivery, DeliveryEvent> = {
  kind: 'delivery',
  table: 'deliveries',
  evolve,
  columns: ({ status, order: { topic } }) => ({
    status,
    profile: topic.profile,
    event_type: topic.eventType,
    review_id: topic.reviewId,
    run_id: topic.runId,
    subscription_id: topic.subscriptionId,
  }),
  timer({ nextAttemptAt, attempts, order: { lane, queue } }) {
    // Only first attempts queue: a failing event must not hold back the rest of its run.
    return nextAttemptAt === undefined
      ? undefined
      : { dueAt: nextAttemptAt, lane, queue: attempts === 0 ? queue : undefined };
  },
};

export const deliveriesMigration: Migration = {
  name: 'deliveries-1',
  sql: `
    ${viewTable(
      'deliveries',
      `status text collate "C" not null, profile text not null, event_type text collate "C" not null,
       review_id uuid, run_id uuid, subscription_id uuid`,
    )}
    create index deliveries_by_review on deliveries (review_id);
    create index deliveries_of_callbacks on deliveries (project_id, id) where profile in ('webhook', 'callback.v1');
    create index deliveries_by_run on deliveries (run_id) where run_id is not null;
    create index deliveries_by_subscription on deliveries (subscription_id, id) where subscription_id is not null;
    create index deliveries_undelivered on deliveries (project_id, status, id) where status <> 'delivered';
    create index deliveries_by_event on deliveries (project_id, event_type, id) where event_type <> 'review.decided';`,
};
