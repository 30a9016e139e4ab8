import type { Feature } from '@countersign/runtime';
import { Module } from '@nestjs/common';
import { DeliveriesModule } from '../deliveries/index.js';
import { Announcer } from './announcer.js';
import { ChainWebhooks } from './chain-webhooks.js';
import { ReviewWebhooks } from './review-webhooks.js';

@Module({ imports: [DeliveriesModule], controllers: [ChainWebhooks, ReviewWebhooks], providers: [Announcer] })
class WebhooksModule {}

export const webhooks: Feature = { modules: [WebhooksModule] };
