import type { GatewayFeature } from '../feature.js';

export const audit: GatewayFeature = { modules: [] };
