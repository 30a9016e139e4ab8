import type { GatewayFeature } from '../feature.js';

export const chains: GatewayFeature = { modules: [] };
