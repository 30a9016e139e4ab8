import { Module } from '@nestjs/common';
import type { GatewayFeature } from '../feature.js';
import { RoutesModule } from '../http/routes.js';
import { OpenApiController } from './openapi.controller.js';

@Module({ imports: [RoutesModule], controllers: [OpenApiController] })
class OpenApiModule {}

export const openApi: GatewayFeature = { modules: [OpenApiModule] };
