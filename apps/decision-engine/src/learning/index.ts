import { viewTable } from '@countersign/event-store';
import type { Feature } from '@countersign/runtime';
import { Module } from '@nestjs/common';
import { CalibrationController } from './calibration.controller.js';
import { ModelSnapshots, SNAPSHOTS_SQL } from './model-snapshots.js';
import { modelAggregate } from './model-stream.js';
import { Models } from './models.js';

@Module({ controllers: [CalibrationController], providers: [Models, ModelSnapshots], exports: [Models] })
export class LearningModule {}

export const learning: Feature = {
  modules: [LearningModule],
  migrations: [{ name: 'models-1', sql: viewTable(modelAggregate.table) + SNAPSHOTS_SQL }],
  aggregates: [modelAggregate],
};
