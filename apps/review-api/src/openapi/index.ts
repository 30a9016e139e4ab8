import type { GatewayFeature } from '../feature.js';

export const openApi: GatewayFeature = { modules: [] };
