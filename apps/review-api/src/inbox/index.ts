import { Settings } from '@countersign/runtime';
import { Module } from '@nestjs/common';
import type { GatewayFeature } from '../feature.js';
import { ReviewsModule } from '../reviews/reviews.module.js';
import { TemplatesModule } from '../templates/templates.module.js';
import { InboxController } from './inbox.controller.js';
import { QueueRows } from './queue-rows.js';
import { Queue } from './queue.js';
import { serveWebApp } from './web-app.js';

@Module({
  imports: [ReviewsModule, TemplatesModule],
  controllers: [InboxController],
  providers: [Queue, QueueRows],
})
class InboxModule {}

/** The web app, and the queries that only it needs. */
export const inbox: GatewayFeature = {
  modules: [InboxModule],
  prepare: (app) => serveWebApp(app.getHttpAdapter().getInstance(), app.get(Settings).publicUrl),
};
