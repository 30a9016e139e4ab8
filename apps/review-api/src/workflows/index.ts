import { Module } from '@nestjs/common';
import type { GatewayFeature } from '../feature.js';
import { ProjectsModule } from '../projects/projects.module.js';
import { ReviewsModule } from '../reviews/reviews.module.js';
import { TemplatesModule } from '../templates/templates.module.js';
import { AgentsController } from './agents.controller.js';
import { WorkflowCallbackController } from './callback.controller.js';
import { questionAggregate, questionsMigration } from './question.js';
import { QuestionReactions } from './question-reactions.js';
import { WorkUnitsController } from './work-units.controller.js';
import { WorkflowIntake } from './workflow-intake.js';
import { WorkflowsController } from './workflows.controller.js';

@Module({
  imports: [ProjectsModule, ReviewsModule, TemplatesModule],
  controllers: [
    WorkflowsController,
    WorkflowCallbackController,
    AgentsController,
    WorkUnitsController,
    QuestionReactions,
  ],
  providers: [WorkflowIntake],
})
class WorkflowsModule {}

export const workflows: GatewayFeature = {
  modules: [WorkflowsModule],
  migrations: [questionsMigration],
  aggregates: [questionAggregate],
};
