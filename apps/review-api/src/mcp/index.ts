import type { GatewayFeature } from '../feature.js';

export const mcp: GatewayFeature = { modules: [] };
