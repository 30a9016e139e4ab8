import { Module } from '@nestjs/common';
import { ProjectsModule } from '../projects/projects.module.js';
import { DeliveriesController } from './deliveries.controller.js';
import { DeliveryPresenter } from './delivery-presenter.js';
import { DeliveryReactions } from './delivery-reactions.js';
import { SubscriptionsController } from './subscriptions.controller.js';

@Module({
  imports: [ProjectsModule],
  controllers: [DeliveriesController, DeliveryReactions, SubscriptionsController],
  providers: [DeliveryPresenter],
})
export class DeliveriesModule {}
