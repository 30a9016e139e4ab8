import { Module } from '@nestjs/common';
import type { GatewayFeature } from '../feature.js';
import { ReviewsModule } from '../reviews/reviews.module.js';
import { WaitingModule } from '../waiting/waiting.module.js';
import { ChainReactions } from './chain-reactions.js';
import { ChainsController } from './chains.controller.js';
import { RunReader } from './run-reader.js';

@Module({
  imports: [ReviewsModule, WaitingModule],
  controllers: [ChainsController, ChainReactions],
  providers: [RunReader],
})
class ChainsModule {}

export const chains: GatewayFeature = { modules: [ChainsModule] };
