import type { GatewayFeature } from '../feature.js';

export const grpc: GatewayFeature = { modules: [] };
