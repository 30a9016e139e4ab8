import { deliveryMessages, found, LIMITS } from '@countersign/contracts';
import type { Asked, Delivery, DeliveryHealth, DeliveryQuery, Page } from '@countersign/contracts';
import { createdBetween, EventStore, mapPage, pageOf } from '@countersign/event-store';
import { Answers } from '@countersign/messaging';
import { Controller } from '@nestjs/common';
import type { SelectQueryBuilder } from 'kysely';
import { deliveryAggregate } from './delivery-view.js';
import type { DeliveryRow } from './delivery-view.js';

type Deliveries = SelectQueryBuilder<{ deliveries: DeliveryRow }, 'deliveries', object>;

const FILTERS = ['review_id', 'run_id', 'subscription_id', 'status', 'event_type'] as const;

@Controller()
export class DeliveryQueriesController {
  constructor(private readonly store: EventStore) {}

  @Answers(deliveryMessages.list)
  async list({ projectId, input }: Asked<DeliveryQuery>): Promise<Page<Delivery>> {
    let deliveries = createdBetween(this.of(projectId), input);
    for (const column of FILTERS)
      if (input[column]) deliveries = deliveries.where(column, '=', input[column]);
    return mapPage(await pageOf(deliveries, input), ({ state }) => state as Delivery);
  }

  @Answers(deliveryMessages.get)
  async get({ projectId, input }: Asked<{ id: string }>): Promise<Delivery> {
    return found(await this.store.views.state(deliveryAggregate, projectId, input.id), 'delivery');
  }

  @Answers(deliveryMessages.health)
  async health({ projectId }: Asked<object>): Promise<DeliveryHealth> {
    const all = this.of(projectId);
    const failed = all.where('status', '=', 'failed');
    const pending = all.where('status', '=', 'pending');
    const first = async (
      deliveries: Deliveries,
      limit: number,
      order: 'asc' | 'desc' = 'desc',
    ): Promise<Delivery[]> =>
      (await deliveries.select('state').orderBy('id', order).limit(limit).execute()).map(
        ({ state }) => state,
      );
    const count = async (deliveries: Deliveries): Promise<number> =>
      (await pageOf(deliveries, { limit: 0, offset: 0 })).total;
    return {
      recent: await first(all.where('profile', 'in', ['webhook', 'callback.v1']), 10),
      failedVetoes: await first(
        failed.where('event_type', '=', 'review.vetoed').where('subscription_id', 'is', null),
        LIMITS.pageSize,
      ),
      pending: await count(pending),
      failed: await count(failed),
      oldestPendingAt: (await first(pending, 1, 'asc'))[0]?.createdAt ?? null,
    };
  }

  private of(projectId: string): Deliveries {
    return this.store.database
      .tables<{ deliveries: DeliveryRow }>()
      .selectFrom('deliveries')
      .where('project_id', '=', projectId);
  }
}
