import { deliveryMessages, DeliveryQuery, isoTime, RecoverDto } from '@countersign/contracts';
import type { Delivery, Page } from '@countersign/contracts';
import { Database, mapPage } from '@countersign/event-store';
import { ConsumerLedger, ServiceClient } from '@countersign/messaging';
import { Controller, Get, Param, Post } from '@nestjs/common';
import { may } from '../access/caller.js';
import type { Caller } from '../access/caller.js';
import { Filter, Input, Operation, Who } from '../http/operation.js';
import { DeliveryPresenter } from './delivery-presenter.js';

@Controller('api/v1/webhooks')
export class DeliveriesController {
  constructor(
    private readonly client: ServiceClient,
    private readonly presenter: DeliveryPresenter,
    private readonly database: Database,
  ) {}

  @Get('deliveries')
  @Operation('reviews:read', 'List deliveries with their attempts, newest first')
  async list(@Who() caller: Caller, @Filter(DeliveryQuery) filter: DeliveryQuery): Promise<Page<object>> {
    const page = await this.client.ask(deliveryMessages.list, caller, filter);
    return mapPage(page, (delivery) => this.presenter.present(delivery, caller));
  }

  @Get('deliveries/:id')
  @Operation('reviews:read', 'Read a delivery; with callbacks.manage, also what the receiver said')
  async get(@Who() caller: Caller, @Param('id') id: string): Promise<object> {
    const delivery = await this.client.ask(deliveryMessages.get, caller, { id });
    return this.presenter.present(delivery, caller, may(caller, 'callbacks.manage'));
  }

  @Post('deliveries/:id/retry')
  @Operation('callbacks.manage', 'Send the same event again, under the same id')
  async retry(@Who() caller: Caller, @Param('id') id: string): Promise<object> {
    const delivery = await this.client.ask(deliveryMessages.retry, caller, { id });
    return {
      ...(await this.presenter.present(delivery, caller)),
      queued_at: isoTime(delivery.nextAttemptAt),
    };
  }

  @Post('deliveries/:id/resend')
  @Operation('callbacks.manage', 'Send it under a new id, so that the receiver acts again')
  async resend(@Who() caller: Caller, @Param('id') id: string): Promise<object> {
    return this.presenter.present(await this.client.ask(deliveryMessages.resend, caller, { id }), caller);
  }

  @Post('deliveries/recover')
  @Operation('callbacks.manage', 'Retry every delivery that has failed since a time')
  async recover(@Who() caller: Caller, @Input(RecoverDto) input: RecoverDto): Promise<object> {
    let retried = 0;
    let after: string | undefined;
    do {
      const page = await this.client.ask(deliveryMessages.recover, caller, {
        since: Date.parse(input.since),
        after,
      });
      retried += page.retried;
      after = page.next ?? undefined;
    } while (after);
    return { object: 'recovery', retried };
  }

  @Get('health')
  @Operation('callbacks.manage', 'The latest callback events, veto alerts, backlog and consumer lag')
  async health(@Who() caller: Caller): Promise<object> {
    const [health, consumers] = await Promise.all([
      this.client.ask(deliveryMessages.health, caller, {}),
      new ConsumerLedger(this.database).lags(),
    ]);
    const present = (deliveries: Delivery[]): Promise<object[]> =>
      Promise.all(deliveries.map((delivery) => this.presenter.present(delivery, caller)));
    return {
      object: 'webhook_health',
      recent: await present(health.recent),
      veto_alerts: await present(health.failedVetoes),
      pending: health.pending,
      failed: health.failed,
      oldest_pending_at: isoTime(health.oldestPendingAt),
      consumers: consumers.map(({ name, lag, parked }) => ({ name, lag, parked })),
    };
  }
}
