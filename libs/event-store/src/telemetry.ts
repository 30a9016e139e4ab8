import { context, isSpanContextValid, ROOT_CONTEXT, SpanStatusCode, trace } from '@opentelemetry/api';
import type { Attributes, Context, Histogram, Meter, Span, SpanKind, Tracer } from '@opentelemetry/api';

export { SpanKind } from '@opentelemetry/api';

/** Empty unless the SDK has been started, so code that is not being watched pays for one property read. */
export const telemetry: { tracer?: Tracer; meter?: Meter } = {};

/** Names and attributes hold ids, types and route patterns: never a URL, a token or what users wrote. */
export interface SpanPlan {
  name: string;
  kind?: SpanKind;
  /** A `traceparent`. Without a valid one, the span starts a new trace. */
  parent: string | undefined;
  attributes?: Attributes;
}

const TRACEPARENT = /^00-([0-9a-f]{32})-([0-9a-f]{16})-([0-9a-f]{2})$/;
const LATENCY_BUCKETS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30];

// The stored form must not depend on OTEL_PROPAGATORS, so these two do not use the global propagator.
function contextOf(traceparent: string | undefined): Context {
  const [, traceId, spanId, flags] = TRACEPARENT.exec(traceparent ?? '') ?? [];
  if (!traceId || !spanId || !flags) return ROOT_CONTEXT;
  const parent = { traceId, spanId, traceFlags: parseInt(flags, 16), isRemote: true };
  return trace.setSpanContext(ROOT_CONTEXT, parent);
}

export function traceparentOf(span: Span | undefined): string | undefined {
  const ids = span?.spanContext();
  if (!ids || !isSpanContextValid(ids)) return undefined;
  return `00-${ids.traceId}-${ids.spanId}-0${ids.traceFlags & 1}`;
}

export function activeSpan(): Span | undefined {
  return telemetry.tracer && trace.getActiveSpan();
}

export function currentTraceparent(): string | undefined {
  return traceparentOf(activeSpan());
}

export function startSpan({ name, kind, parent, attributes }: SpanPlan): Span | undefined {
  return telemetry.tracer?.startSpan(name, { kind, attributes }, contextOf(parent));
}

export function within<T>(span: Span | undefined, work: () => T): T {
  return span ? context.with(trace.setSpan(ROOT_CONTEXT, span), work) : work();
}

/** Only the kind of failure is recorded: an error's message may quote a request. */
export function markFailed(span: Span | undefined, type: string): void {
  span?.setAttribute('error.type', type).setStatus({ code: SpanStatusCode.ERROR });
}

/** Ends the spans when the work does. */
export async function ending<T>(spans: (Span | undefined)[], work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    for (const span of spans) markFailed(span, error instanceof Error ? error.constructor.name : 'Error');
    throw error;
  } finally {
    for (const span of spans) span?.end();
  }
}

/** Runs the work in a span. The plan is made only when tracing is on. */
export function traced<T>(plan: () => SpanPlan, work: () => Promise<T>): Promise<T> {
  if (!telemetry.tracer) return work();
  const span = startSpan(plan());
  return ending([span], () => within(span, work));
}

/** Gives a function that records the time since `began`, a reading of `performance.now()`. */
export function latencyMetric(
  name: string,
  description: string,
): (began: number, labels: Attributes) => void {
  let histogram: Histogram | undefined;
  return (began, labels) => {
    histogram ??= telemetry.meter?.createHistogram(name, {
      description,
      advice: { explicitBucketBoundaries: LATENCY_BUCKETS },
    });
    histogram?.record((performance.now() - began) / 1000, labels);
  };
}
