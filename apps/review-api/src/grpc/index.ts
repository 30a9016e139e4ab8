import { Settings } from '@countersign/runtime';
import type { GatewayFeature } from '../feature.js';
import { RoutesModule } from '../http/routes.js';

export const grpc: GatewayFeature = {
  modules: [RoutesModule],
  prepare: async (app) => {
    if (app.get(Settings).grpcPort === 0) return;
    const { serveGrpc } = await import('./server.js');
    serveGrpc(app);
  },
};
