import type { Span } from '@opentelemetry/api';
import { Outage } from '../database/outage.js';
import { ending, latencyMetric, SpanKind, startSpan, traceparentOf } from '../telemetry.js';
import { Conflict } from './commit.js';
import type { Commit } from './commit.js';

const recordAppend = latencyMetric(
  'countersign_append_duration_seconds',
  'Time from asking for a commit until it is durable or refused',
);

/** Times a commit, and stamps its events with its span, so that whatever reacts to them continues the trace. */
export async function observeAppend<T>(commit: Commit, append: () => Promise<T>): Promise<T> {
  const began = performance.now();
  // A consumer's commit can hold the effects of many traces.
  const spans = new Map<string | undefined, Span | undefined>();
  for (const recorded of commit.events) {
    const parent = recorded.traceparent;
    if (!spans.has(parent)) {
      const attributes = { 'db.system.name': 'postgresql', 'countersign.stream.id': recorded.streamId };
      const name = `append ${recorded.event.type}`;
      spans.set(parent, startSpan({ name, kind: SpanKind.CLIENT, parent, attributes }));
    }
    recorded.traceparent = traceparentOf(spans.get(parent)) ?? parent;
  }
  let result = 'committed';
  try {
    return await ending([...spans.values()], append);
  } catch (error) {
    result = error instanceof Conflict ? 'conflict' : error instanceof Outage ? 'unavailable' : 'failed';
    throw error;
  } finally {
    recordAppend(began, { result });
  }
}
