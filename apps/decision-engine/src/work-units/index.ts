import type { Feature } from '@countersign/runtime';
import { Module } from '@nestjs/common';
import { AgentsModule } from '../agents/index.js';
import { LearningModule } from '../learning/index.js';
import { RunReactions } from './run-reactions.js';
import { SpotChecksController } from './spot-checks.controller.js';
import { WorkUnitQueries } from './work-unit-queries.js';
import { workUnitAggregate, workUnitsMigration } from './work-unit-view.js';
import { WorkUnitsController } from './work-units.controller.js';

@Module({
  imports: [LearningModule, AgentsModule],
  controllers: [WorkUnitsController, RunReactions, SpotChecksController],
  providers: [WorkUnitQueries],
})
class WorkUnitsModule {}

export const workUnits: Feature = {
  modules: [WorkUnitsModule],
  migrations: [workUnitsMigration],
  aggregates: [workUnitAggregate],
};
