import { Module } from '@nestjs/common';
import type { GatewayFeature } from '../feature.js';
import { RoutesModule } from '../http/routes.js';
import { McpController } from './mcp.controller.js';

@Module({ imports: [RoutesModule], controllers: [McpController] })
class McpModule {}

export const mcp: GatewayFeature = { modules: [McpModule] };
