import type { Feature } from '@countersign/runtime';
import { Module } from '@nestjs/common';
import { DeliveriesModule } from '../deliveries/index.js';
import { AssignmentNotices } from './assignment-notices.js';
import { FailureNotices } from './failure-notices.js';
import { Letters } from './letters.js';
import { Notifier } from './notifier.js';

@Module({
  imports: [DeliveriesModule],
  controllers: [AssignmentNotices, FailureNotices, Letters],
  providers: [Notifier],
})
class NotificationsModule {}

export const notifications: Feature = { modules: [NotificationsModule] };
