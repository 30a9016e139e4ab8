import type { GatewayFeature } from '../feature.js';

export const people: GatewayFeature = { modules: [] };
