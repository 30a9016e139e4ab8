import type { Settings } from '@countersign/runtime';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import type { FastifyReply } from 'fastify';
import { readBodiesAsText } from './bodies.js';
import type { Failures } from './errors.js';
import { observeRequests } from './observe.js';
import { serialize } from './serialize.js';

const DRAIN_MS = 10_000;

export function createAdapter(settings: Settings, failures: Failures): FastifyAdapter {
  const prefix = new URL(settings.publicUrl).pathname.replace(/\/$/, '');
  const adapter = new FastifyAdapter({
    requestTimeout: 60_000,
    skipMiddie: true,
    trustProxy: (_address: string, hop: number) => hop < settings.trustProxyHops,
    // Requests that arrive during shutdown are still served; their connections then close.
    return503OnClosing: false,
    routerOptions: { ignoreTrailingSlash: true, maxParamLength: 300 },
    frameworkErrors: (error: Error, _request: unknown, reply: unknown) =>
      failures.send(error, reply as FastifyReply),
    // A proxy may pass the public path prefix on, or strip it.
    ...(prefix && {
      rewriteUrl: ({ url = '/' }: { url?: string }) =>
        url.startsWith(`${prefix}/`) ? url.slice(prefix.length) : url,
    }),
  });
  const fastify = adapter.getInstance();
  observeRequests(fastify);
  readBodiesAsText(fastify, settings.maxBodyBytes);
  // Fastify sends a buffer just as well, though its types ask for a string.
  fastify.setReplySerializer(serialize as (body: unknown) => string);
  return adapter;
}

/** Stops listening and lets the requests in flight finish. */
export async function drain(adapter: FastifyAdapter): Promise<void> {
  const { server } = adapter.getInstance();
  // Node closes idle connections only once, so one that falls idle later would hold up the stop.
  const sweep = setInterval(() => server.closeIdleConnections(), 50);
  const limit = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
  await adapter.close();
  clearInterval(sweep);
  clearTimeout(limit);
}
