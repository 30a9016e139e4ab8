import { projectAggregate } from '@countersign/contracts';
import { Settings } from '@countersign/runtime';
import { AccessModule } from './access/access.module.js';
import { credentialsMigration } from './access/credentials.js';
import { DeliveriesModule } from './deliveries/deliveries.module.js';
import type { GatewayFeature } from './feature.js';
import { InsightsModule } from './insights/insights.module.js';
import { keyAggregate, keysMigration } from './keys/key.js';
import { Founding } from './projects/founding.js';
import { greeting } from './projects/greeting.js';
import { projectsMigration } from './projects/projects.js';
import { reviewAggregate, reviewsMigration } from './reviews/review-view.js';
import { ReviewsModule } from './reviews/reviews.module.js';
import { templateAggregate, templatesMigration } from './templates/template.js';
import { V1Module } from './v1/v1.module.js';
import { ticketsMigration } from './waiting/tickets.js';
import { WaitingModule } from './waiting/waiting.module.js';

/** Projects, keys, templates and reviews, and every way of getting a decision back. */
export const core: GatewayFeature = {
  modules: [AccessModule, ReviewsModule, V1Module, WaitingModule, DeliveriesModule, InsightsModule],
  migrations: [
    projectsMigration,
    credentialsMigration,
    keysMigration,
    templatesMigration,
    reviewsMigration,
    ticketsMigration,
  ],
  aggregates: [projectAggregate, keyAggregate, templateAggregate, reviewAggregate],
  prepare: async (app) => greeting(app.get(Settings), await app.get(Founding).start()),
};
