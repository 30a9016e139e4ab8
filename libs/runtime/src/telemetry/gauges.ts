import { monitorEventLoopDelay } from 'node:perf_hooks';
import { telemetry } from '@countersign/event-store';
import { ConsumerLedger } from '@countersign/messaging';
import type { Attributes } from '@opentelemetry/api';
import { readiness } from '../health.js';
import type { Platform } from '../platform.js';

type Report<Name> = (name: Name, value: number, labels?: Attributes) => void;

/** Declares gauges, by name and description, that one reading fills at each scrape. A failed reading reports none. */
export function gauges<Name extends string>(
  descriptions: Record<Name, string>,
  read: (report: Report<NoInfer<Name>>) => void | Promise<void>,
): void {
  const { meter } = telemetry;
  if (!meter) return;
  const instruments = new Map(
    Object.entries<string>(descriptions).map(([name, description]) => [
      name,
      meter.createObservableGauge(name, { description }),
    ]),
  );
  meter.addBatchObservableCallback(
    (result) =>
      read((name, value, labels) => {
        const instrument = instruments.get(name);
        if (instrument) result.observe(instrument, value, labels);
      }),
    [...instruments.values()],
  );
}

/** Seconds since an id was made, or 0 for none. */
export function ageOf(id: string | null | undefined, now: number): number {
  return id ? Math.max(0, now - parseInt(id.slice(0, 8) + id.slice(9, 13), 16)) / 1000 : 0;
}

// Steps from lane to lane through the index, so a million deadlines that are not due cost nothing.
const OVERDUE = `
  with recursive lanes as (
    (select kind, lane from timers order by kind, lane limit 1)
    union all
    select next.* from lanes, lateral (
      select kind, lane from timers where (kind, lane) > (lanes.kind, lanes.lane) order by kind, lane limit 1) next)
  select kind, min((select min(due_at) from timers where kind = lanes.kind and lane = lanes.lane)) as due_at
  from lanes group by kind`;

/** Every replica reports the database's backlogs, so they stay visible when the service at fault is down. */
export function watchPlatform(platform: Platform): void {
  if (!telemetry.meter) return;
  watchProcess(platform);
  const { database, clock } = platform.store;
  gauges(
    {
      countersign_consumer_lag_events: 'Events that a service has yet to handle',
      countersign_parked_streams: 'Streams that a service has set aside after an error',
      countersign_consumer_position: 'The position in the log that a service has reached',
    },
    async (report) => {
      for (const { name, lag, parked, position } of await new ConsumerLedger(database).lags()) {
        report('countersign_consumer_lag_events', lag, { consumer: name });
        report('countersign_parked_streams', parked, { consumer: name });
        report('countersign_consumer_position', position, { consumer: name });
      }
    },
  );
  const kinds = new Set<string>();
  gauges(
    { countersign_timer_overdue_seconds: 'How long the oldest due timer has been due' },
    async (report) => {
      const rows = await database.query<{ kind: string; due_at: Date }>(OVERDUE);
      // The exporter repeats a series' last value, so a kind that has emptied must say so.
      for (const { kind } of rows) kinds.add(kind);
      for (const kind of kinds) {
        const dueAt = rows.find((row) => row.kind === kind)?.due_at.getTime() ?? Infinity;
        report('countersign_timer_overdue_seconds', Math.max(0, clock.now() - dueAt) / 1000, { kind });
      }
    },
  );
  gauges(
    {
      countersign_deliveries_pending: 'Deliveries that still have an attempt to come',
      countersign_oldest_undelivered_seconds: 'The age of the oldest of those deliveries',
    },
    async (report) => {
      const [pending] = await database.query<{ count: number; oldest: string | null }>(
        `select count(*), min(stream_id::text collate "C") as oldest from timers where kind = 'delivery'`,
      );
      report('countersign_deliveries_pending', pending?.count ?? 0);
      report('countersign_oldest_undelivered_seconds', ageOf(pending?.oldest, clock.now()));
    },
  );
}

function watchProcess(platform: Platform): void {
  const loopDelay = monitorEventLoopDelay({ resolution: 100 });
  loopDelay.enable();
  gauges(
    {
      countersign_dependency_up: '1 if this replica can reach the dependency',
      countersign_memory_bytes: 'Resident memory',
      countersign_event_loop_delay_seconds: 'The longest stall of the event loop since the last scrape',
    },
    async (report) => {
      const { database, broker } = await readiness(platform);
      report('countersign_dependency_up', Number(database), { dependency: 'database' });
      report('countersign_dependency_up', Number(broker), { dependency: 'broker' });
      report('countersign_memory_bytes', process.memoryUsage.rss());
      report('countersign_event_loop_delay_seconds', Math.max(0, loopDelay.max / 1e9 - 0.1));
      loopDelay.reset();
    },
  );
}
