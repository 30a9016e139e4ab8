import { viewTable } from '@countersign/event-store';
import type { Feature } from '@countersign/runtime';
import { Module } from '@nestjs/common';
import { LearningModule } from '../learning/index.js';
import { agentAggregate } from './agent.js';
import { AgentsController } from './agents.controller.js';
import { Roster } from './roster.js';

@Module({
  imports: [LearningModule],
  controllers: [AgentsController],
  providers: [Roster],
  exports: [Roster],
})
export class AgentsModule {}

export const agents: Feature = {
  modules: [AgentsModule],
  migrations: [{ name: 'agents-1', sql: viewTable(agentAggregate.table) }],
  aggregates: [agentAggregate],
};
