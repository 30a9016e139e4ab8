import { canWait } from '@countersign/contracts';
import { Alarm, ending, SpanKind, startSpan, telemetry } from '@countersign/event-store';
import type { Background, EventStore, LogBatch } from '@countersign/event-store';
import type { Broker } from '../brokers/broker.js';
import type { LogTail } from './log-tail.js';

const RENEW_MS = 2000;
const MAX_WAITING_EVENTS = 5000;
const LINGER_MS = 40;
const FULL_BATCH = 400;

/**
 * The replica that holds the lease publishes the log to the broker, in order. What it cannot publish
 * it skips: consumers see the gap and read the table, which is quicker than a backlog would be.
 */
export async function startRelay(
  store: EventStore,
  tail: LogTail,
  broker: Broker,
  background: Background,
): Promise<void> {
  const alarm = new Alarm(background.signal);
  let leading = await store.holdLease('relay');
  let waiting: LogBatch | undefined;
  let lingering: NodeJS.Timeout | undefined;

  tail.listen(({ after, events }) => {
    if (!leading) return;
    const follows = waiting?.events.at(-1)?.position === after.position;
    if (waiting && follows && waiting.events.length < MAX_WAITING_EVENTS) waiting.events.push(...events);
    else waiting = { after, events: [...events] };
    if (waiting.events.length >= FULL_BATCH || !events.every(canWait)) alarm.ring();
    else lingering ??= setTimeout(() => alarm.ring(), LINGER_MS);
  });

  background.every('the relay lease', RENEW_MS, async () => {
    leading = await store.holdLease('relay');
  });

  background.repeat('the relay', async () => {
    await alarm.sleep(60_000);
    const batch = waiting;
    clearTimeout(lingering);
    waiting = lingering = undefined;
    if (batch) await publish(broker, batch);
  });
}

/** One message carries many traces, and each gets a span. */
function publish(broker: Broker, batch: LogBatch): Promise<void> {
  if (!telemetry.tracer) return broker.publish(batch);
  const attributes = { 'messaging.batch.message_count': batch.events.length };
  const spans = [...new Set(batch.events.flatMap(({ traceparent }) => traceparent ?? []))].map((parent) =>
    startSpan({ name: 'publish log', kind: SpanKind.PRODUCER, parent, attributes }),
  );
  return ending(spans, () => broker.publish(batch));
}
