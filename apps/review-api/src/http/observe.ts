import { latencyMetric, markFailed, SpanKind, startSpan, telemetry, within } from '@countersign/event-store';
import type { FastifyInstance } from 'fastify';

const PROBES = new Set(['/healthz', '/readyz']);

const recordRequest = latencyMetric('countersign_request_duration_seconds', 'Time to answer an HTTP request');

/** Requests are named by their route's pattern, since paths and queries can hold tokens. */
export function observeRequests(fastify: FastifyInstance): void {
  if (!telemetry.tracer && !telemetry.meter) return;
  fastify.addHook('onRequest', ({ method, headers, routeOptions }, reply, next) => {
    const route = routeOptions.url ?? 'unmatched';
    if (PROBES.has(route)) return next();
    const began = performance.now();
    const span = startSpan({
      name: `${method} ${route}`,
      kind: SpanKind.SERVER,
      parent: String(headers.traceparent),
      attributes: { 'http.request.method': method, 'http.route': route },
    });
    // Unlike Fastify's hooks, this also fires for streams and for clients that leave.
    reply.raw.once('close', () => {
      const status = reply.raw.headersSent ? reply.raw.statusCode : 499;
      recordRequest(began, { method, route, status });
      if (status >= 500) markFailed(span, String(status));
      span?.setAttribute('http.response.status_code', status).end();
    });
    within(span, next);
  });
}
