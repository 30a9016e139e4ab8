import { Settings } from '@countersign/runtime';
import type { GatewayFeature } from '../feature.js';
import { serveWebApp } from './web-app.js';

/** The web app, and the queries that only it needs. */
export const inbox: GatewayFeature = {
  modules: [],
  prepare: (app) => serveWebApp(app.getHttpAdapter().getInstance(), app.get(Settings).publicUrl),
};
