import type { Environment } from '../settings/settings.js';

/** The SDK's own default is to export to localhost, so a signal is on only if a variable asks for it. */
export function asksFor(signal: 'TRACES' | 'METRICS', environment: Environment): boolean {
  const read = (name: string): string | undefined => environment[name]?.trim().toLowerCase();
  if (read('OTEL_SDK_DISABLED') === 'true') return false;
  const exporter = read(`OTEL_${signal}_EXPORTER`);
  if (exporter) return exporter !== 'none';
  return Boolean(read('OTEL_EXPORTER_OTLP_ENDPOINT') || read(`OTEL_EXPORTER_OTLP_${signal}_ENDPOINT`));
}
