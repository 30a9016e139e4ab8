import { Module } from '@nestjs/common';
import { AccessModule } from '../access/access.module.js';
import { ReviewsModule } from '../reviews/reviews.module.js';
import { EventStreams } from './event-streams.js';
import { Tickets } from './tickets.js';
import { WaitingController } from './waiting.controller.js';
import { Waits } from './waits.js';
import { Watchers } from './watchers.js';

@Module({
  imports: [AccessModule, ReviewsModule],
  controllers: [WaitingController],
  providers: [EventStreams, Tickets, Waits, Watchers],
  exports: [EventStreams, Waits, Watchers],
})
export class WaitingModule {}
