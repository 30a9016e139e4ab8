import { createServer } from 'node:http';
import { telemetry } from '@countersign/event-store';
import { metrics, trace } from '@opentelemetry/api';
import { PrometheusExporter } from '@opentelemetry/exporter-prometheus';
import { NodeSDK, resources } from '@opentelemetry/sdk-node';
import { listen } from '../ports.js';
import type { Settings } from '../settings/settings.js';
import { VERSION } from '../version.js';

/** Imported only when a setting asks for telemetry. Returns the way to flush and stop it. */
export async function startTelemetry(service: string, settings: Settings): Promise<() => Promise<void>> {
  const { host, metricsPort, exportsTraces, exportsMetrics } = settings;
  const prometheus = metricsPort
    ? new PrometheusExporter({ preventServerStart: true, withoutScopeInfo: true, withoutTargetInfo: true })
    : undefined;
  const sdk = new NodeSDK({
    // OTEL_SERVICE_NAME and OTEL_RESOURCE_ATTRIBUTES are merged over this.
    resource: resources.resourceFromAttributes({
      'service.name': service,
      'service.namespace': 'countersign',
      'service.version': VERSION,
    }),
    logRecordProcessors: [],
    ...(!exportsTraces && { spanProcessors: [] }),
    ...((prometheus || !exportsMetrics) && { metricReaders: prometheus ? [prometheus] : [] }),
  });
  sdk.start();
  if (exportsTraces) telemetry.tracer = trace.getTracer('countersign', VERSION);
  if (prometheus || exportsMetrics) telemetry.meter = metrics.getMeter('countersign', VERSION);

  const server = createServer((request, response) => {
    if (request.url?.split('?')[0] === '/metrics') prometheus?.getMetricsRequestHandler(request, response);
    else response.writeHead(404).end();
  });
  if (metricsPort) await listen(server, host, metricsPort, 'METRICS_PORT');
  return async () => {
    server.close().closeAllConnections();
    await sdk.shutdown();
  };
}
