import type { GatewayFeature } from '../feature.js';

export const inbox: GatewayFeature = { modules: [] };
