import type { Feature } from '@countersign/runtime';
import { Module } from '@nestjs/common';
import { Dispatcher } from '../sending/dispatcher.js';
import { HttpSender } from '../sending/http-sender.js';
import { MailSender } from '../sending/mail-sender.js';
import { DeliveryCommandsController } from './delivery-commands.controller.js';
import { DeliveryQueriesController } from './delivery-queries.controller.js';
import { deliveriesMigration, deliveryAggregate } from './delivery-view.js';
import { Outbox } from './outbox.js';

@Module({
  controllers: [DeliveryCommandsController, DeliveryQueriesController],
  providers: [Dispatcher, HttpSender, MailSender, Outbox],
  exports: [Outbox],
})
export class DeliveriesModule {}

export const deliveries: Feature = {
  modules: [DeliveriesModule],
  migrations: [deliveriesMigration],
  aggregates: [deliveryAggregate],
};
