import { createServer } from 'node:http';
import type { Server } from 'node:http';
import type { Platform } from './platform.js';
import { listen } from './ports.js';
import type { Settings } from './settings/settings.js';

export interface Readiness {
  ready: boolean;
  database: boolean;
  broker: boolean;
}

/** The broker does not count: without it, decisions are still taken and delivered. */
export async function readiness({ store, broker }: Pick<Platform, 'store' | 'broker'>): Promise<Readiness> {
  const database = await store.database.query('select 1', [], 2000).then(
    () => true,
    () => false,
  );
  return { ready: database, database, broker: broker.connected };
}

/** `/healthz` and `/readyz` for a process with no HTTP service, or one that is still waiting to start. */
export async function serveHealth(
  { host, port }: Settings,
  started: () => Platform | undefined,
): Promise<Server> {
  const answer = async (path: string | undefined): Promise<[number, object]> => {
    if (path === '/healthz') return [200, { status: 'ok' }];
    const platform = started();
    if (!platform) return [503, { ready: false }];
    if (path !== '/readyz') return [404, {}];
    const state = await readiness(platform);
    return [state.ready ? 200 : 503, state];
  };
  const server = createServer((request, response) => {
    void answer(request.url).then(([status, body]) => {
      const headers = {
        'content-type': 'application/json',
        connection: 'close',
        ...(status === 503 && { 'retry-after': '1' }),
      };
      response.writeHead(status, headers).end(JSON.stringify(body));
    });
  });
  await listen(server, host, port, 'PORT');
  return server;
}
