import {
  CreateSubscriptionDto,
  DEFAULT_CALLBACK_EVENTS,
  deliveryMessages,
  found,
  isoTime,
  LIMITS,
  RefusalError,
  refuse,
  UpdateSubscriptionDto,
  wholeList,
} from '@countersign/contracts';
import type { Destination, Page, Project, Subscription } from '@countersign/contracts';
import { EventStore } from '@countersign/event-store';
import { ServiceClient } from '@countersign/messaging';
import { Controller, Delete, Get, Param, Post, Put } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { Input, Operation, Who } from '../http/operation.js';
import { Projects, sealDestination } from '../projects/projects.js';
import { DeliveryPresenter } from './delivery-presenter.js';

@Controller('api/v1/webhooks/subscriptions')
export class SubscriptionsController {
  constructor(
    private readonly store: EventStore,
    private readonly projects: Projects,
    private readonly client: ServiceClient,
    private readonly deliveries: DeliveryPresenter,
  ) {}

  @Get()
  @Operation('admin', 'List the project’s webhook subscriptions')
  async list(@Who() { projectId }: Caller): Promise<Page<object>> {
    const { subscriptions } = await this.projects.get(projectId);
    const newestFirst = subscriptions.toSorted((left, right) => right.id.localeCompare(left.id));
    return wholeList(await Promise.all(newestFirst.map((subscription) => this.present(subscription))));
  }

  @Post()
  @Operation('admin', 'Send the project’s events to a URL', 201)
  async create(
    @Who() caller: Caller,
    @Input(CreateSubscriptionDto) { url, events, description }: CreateSubscriptionDto,
  ): Promise<object> {
    await this.projects.checkCallback(caller.projectId, url, 'url');
    const changed = await this.projects.change(caller, (project, unit) => {
      if (project.subscriptions.length >= LIMITS.subscriptions) {
        const message = `A project may have at most ${LIMITS.subscriptions} subscriptions. Delete one first.`;
        throw new RefusalError(refuse('unprocessable', 'too_many_subscriptions', message));
      }
      const subscription: Subscription = {
        id: unit.newId(),
        target: sealDestination(unit, project.id, { url }),
        events: events ?? [...DEFAULT_CALLBACK_EVENTS, 'review.veto_delivery_failed'],
        description: description ?? null,
        enabled: true,
        disabledReason: null,
        createdAt: unit.now,
      };
      return { type: 'project.subscription_saved', subscription };
    });
    return this.present(changed.subscriptions.at(-1) as Subscription);
  }

  @Put(':id')
  @Operation('admin', 'Change, disable or enable a subscription')
  async update(
    @Who() caller: Caller,
    @Param('id') id: string,
    @Input(UpdateSubscriptionDto) { url, ...changes }: UpdateSubscriptionDto,
  ): Promise<object> {
    if (url) await this.projects.checkCallback(caller.projectId, url, 'url');
    const changed = await this.projects.change(caller, (project, unit) => {
      const subscription = { ...subscriptionOf(project, id), ...changes };
      if (url) subscription.target = sealDestination(unit, project.id, { url });
      if (subscription.enabled) subscription.disabledReason = null;
      return { type: 'project.subscription_saved', subscription };
    });
    return this.present(subscriptionOf(changed, id));
  }

  @Delete(':id')
  @Operation('admin', 'Delete a subscription')
  async delete(@Who() caller: Caller, @Param('id') id: string): Promise<object> {
    await this.projects.change(caller, (project) => ({
      type: 'project.subscription_removed',
      id: subscriptionOf(project, id).id,
    }));
    return { object: 'webhook_subscription', id, deleted: true };
  }

  @Post(':id/test')
  @Operation('admin', 'Send a signed webhook.test event')
  async test(@Who() caller: Caller, @Param('id') subscriptionId: string): Promise<object> {
    return this.deliveries.present(
      await this.client.ask(deliveryMessages.test, caller, { subscriptionId }),
      caller,
    );
  }

  private async present({
    id,
    target,
    events,
    description,
    enabled,
    disabledReason,
    createdAt,
  }: Subscription): Promise<object> {
    const url = (await this.store.vault.openJson<Destination>(target))?.url;
    return {
      object: 'webhook_subscription',
      id,
      url,
      events,
      description,
      enabled,
      disabled_reason: disabledReason,
      created_at: isoTime(createdAt),
    };
  }
}

function subscriptionOf({ subscriptions }: Project, id: string): Subscription {
  return found(
    subscriptions.find((subscription) => subscription.id === id),
    'subscription',
  );
}
