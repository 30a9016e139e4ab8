import type { Feature } from '@countersign/runtime';
import { Module } from '@nestjs/common';
import { chainAggregate, chainsMigration } from './chain-view.js';
import { ChainsController } from './chains.controller.js';

@Module({ controllers: [ChainsController] })
class ChainsModule {}

export const chains: Feature = {
  modules: [ChainsModule],
  migrations: [chainsMigration],
  aggregates: [chainAggregate],
};
