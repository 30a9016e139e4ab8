import type { GatewayFeature } from '../feature.js';

export const workflows: GatewayFeature = { modules: [] };
