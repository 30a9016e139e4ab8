import type { Feature } from '@countersign/runtime';
import { Module } from '@nestjs/common';
import { DeliveriesModule } from '../deliveries/index.js';
import { WorkflowCalls } from './workflow-calls.js';

@Module({ imports: [DeliveriesModule], controllers: [WorkflowCalls] })
class WorkflowsModule {}

export const workflows: Feature = { modules: [WorkflowsModule] };
