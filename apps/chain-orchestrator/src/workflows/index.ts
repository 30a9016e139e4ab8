import type { Feature } from '@countersign/runtime';
import { Module } from '@nestjs/common';
import { CatalogController } from './catalog/catalog.controller.js';
import { Plans } from './catalog/plans.js';
import { workflowAggregate, workflowsMigration } from './catalog/workflow.js';
import { RunReactions } from './runs/run-reactions.js';
import { runAggregate, runsMigration } from './runs/run-view.js';
import { RunsController } from './runs/runs.controller.js';
import { Runs } from './runs/runs.js';

@Module({ controllers: [CatalogController, RunsController, RunReactions], providers: [Plans, Runs] })
class WorkflowsModule {}

export const workflows: Feature = {
  modules: [WorkflowsModule],
  migrations: [workflowsMigration, runsMigration],
  aggregates: [workflowAggregate, runAggregate],
};
