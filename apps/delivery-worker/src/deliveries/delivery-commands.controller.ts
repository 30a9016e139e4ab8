import {
  deliveryMessages,
  ExactJson,
  found,
  isoTime,
  projectAggregate,
  RefusalError,
  refuse,
} from '@countersign/contracts';
import type {
  Asked,
  Delivery,
  EventOf,
  Project,
  Recorded,
  ReviewEvent,
  SecretRef,
} from '@countersign/contracts';
import { EventStore, firstIdAt } from '@countersign/event-store';
import type { Unit } from '@countersign/event-store';
import { Answers, ReactsTo } from '@countersign/messaging';
import { Controller } from '@nestjs/common';
import { deliveryAggregate } from './delivery-view.js';
import { erased } from './delivery.js';
import { Outbox } from './outbox.js';

const RECOVERY_PAGE = 200;

type Erased = EventOf<ReviewEvent, 'review.erased'>;

interface Sendable {
  delivery: Delivery;
  project: Project;
  target: SecretRef;
  body: ExactJson;
}

@Controller()
export class DeliveryCommandsController {
  constructor(
    private readonly store: EventStore,
    private readonly outbox: Outbox,
  ) {}

  @Answers(deliveryMessages.retry)
  retry({ projectId, actor, input }: Asked<{ id: string }>): Promise<Delivery> {
    return this.store.transact(actor, async (unit) => {
      const { delivery, target } = await this.sendable(unit, projectId, input.id);
      const route = await this.outbox.route(unit, delivery.order.owner, target);
      if (!route) throw new RefusalError(erased());
      return unit.append(deliveryAggregate, delivery, [
        { type: 'delivery.retried', topic: delivery.order.topic, route },
      ]);
    });
  }

  @Answers(deliveryMessages.resend)
  resend({ projectId, actor, input }: Asked<{ id: string }>): Promise<Delivery> {
    return this.store.transact(actor, async (unit) => {
      const { delivery, project, target, body } = await this.sendable(unit, projectId, input.id);
      const { topic, owner, signingSecret } = delivery.order;
      const copy = await this.outbox.add(unit, project, {
        topic,
        owner,
        target,
        signingSecret,
        sealed: 'secret' in delivery.order.body,
        replayOf: delivery.id,
        body: (id) => {
          const members = new Map<string, unknown>(body.members).set('replay_of', delivery.id);
          return ExactJson.of(members.has('event_id') ? members.set('event_id', id) : members);
        },
      });
      if (!copy) throw new RefusalError(erased());
      unit.append(deliveryAggregate, delivery, [{ type: 'delivery.resent', topic, as: copy.id }]);
      return copy;
    });
  }

  @Answers(deliveryMessages.recover)
  async recover({
    input,
    ...asker
  }: Asked<{ since: number; after?: string }>): Promise<{ retried: number; next: string | null }> {
    // A workflow has already moved on from a call that failed.
    const failed = await this.store.database.query<{ id: string }>(
      `select id from deliveries where project_id = $1 and status = 'failed' and id > $2 and profile <> 'workflow' order by id limit $3`,
      [asker.projectId, input.after ?? firstIdAt(input.since), RECOVERY_PAGE],
    );
    const results = await Promise.allSettled(failed.map(({ id }) => this.retry({ ...asker, input: { id } })));
    const refused = results.filter((result) => result.status === 'rejected');
    for (const { reason } of refused) if (!(reason instanceof RefusalError)) throw reason;
    return { retried: failed.length - refused.length, next: failed[RECOVERY_PAGE - 1]?.id ?? null };
  }

  @Answers(deliveryMessages.test)
  test({
    projectId,
    actor,
    input: { subscriptionId },
  }: Asked<{ subscriptionId: string }>): Promise<Delivery> {
    return this.store.transact(actor, async (unit) => {
      const project = found(await unit.load(projectAggregate, projectId, projectId), 'project');
      const { target } = found(
        project.subscriptions.find(({ id }) => id === subscriptionId),
        'subscription',
      );
      const body = ExactJson.of({
        type: 'webhook.test',
        subscription_id: subscriptionId,
        sent_at: isoTime(unit.now),
      });
      const topic = { profile: 'webhook', eventType: 'webhook.test', subscriptionId } as const;
      return found(
        await this.outbox.add(unit, project, { topic, owner: projectId, target, body: () => body }),
        'subscription',
      );
    });
  }

  /** Erases again, because a body may have been stored here after the gateway erased the rest. */
  @ReactsTo<Erased>('review.erased')
  async suppress({ event: { owner }, projectId }: Recorded<Erased>, unit: Unit): Promise<void> {
    const copies = await this.store.database.query<{ id: string }>(
      'select id from deliveries where review_id = $1 or run_id = $1',
      [owner],
    );
    for (const delivery of await Promise.all(
      copies.map(({ id }) => unit.load(deliveryAggregate, projectId, id)),
    )) {
      if (delivery && !delivery.erased)
        unit.append(deliveryAggregate, delivery, [{ type: 'delivery.suppressed', reason: 'erased' }]);
    }
    if (copies.length > 0) unit.erase(owner);
  }

  /** A subscription's delivery goes to the subscription's present URL, so that a corrected one can be recovered. */
  private async sendable(unit: Unit, projectId: string, id: string): Promise<Sendable> {
    const delivery = found(await unit.load(deliveryAggregate, projectId, id), 'delivery');
    const [project, body] = await Promise.all([
      unit.load(projectAggregate, projectId, projectId),
      this.outbox.bodyOf(delivery.order),
    ]);
    if (delivery.erased || !project || body === undefined) throw new RefusalError(erased());
    const { subscriptionId } = delivery.order.topic;
    const subscription = project.subscriptions.find((other) => other.id === subscriptionId);
    if (subscriptionId && !subscription?.enabled) {
      throw new RefusalError(
        refuse(
          'conflict',
          'subscription_disabled',
          'This delivery’s subscription is disabled or deleted. Enable it first.',
        ),
      );
    }
    return {
      delivery,
      project,
      target: subscription?.target ?? delivery.order.target,
      body: new ExactJson(body),
    };
  }
}
