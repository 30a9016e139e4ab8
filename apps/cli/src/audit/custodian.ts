import { setMaxListeners } from 'node:events';
import { asOfMessage, foldNext, isAfter } from '@countersign/contracts';
import type { Aggregate, Asked, AsOfRequest, Folded, Recorded, ReviewEvent } from '@countersign/contracts';
import { Outage } from '@countersign/event-store';
import type { LogReader } from '@countersign/event-store';
import type { Reply } from '@countersign/messaging';
import type { Platform, RunningService, Service } from '@countersign/runtime';
import { openControlPort } from './control-port.js';

const PAGE = 1000;

/** Adds the work that needs every aggregate of a process, which only the place that composes services has. */
export function withCustodian(services: Service[]): Service[] {
  const aggregates = services.flatMap((service) => service.aggregates);
  const [first, ...others] = services as [Service, ...Service[]];
  const start = async (platform: Platform): Promise<RunningService> => {
    const stopping = await startCustodian(platform, aggregates);
    const running = await first.start(platform);
    return { ...running, stop: () => running.stop().finally(() => stopping.abort()) };
  };
  return [{ ...first, start }, ...others];
}

async function startCustodian(platform: Platform, aggregates: Aggregate[]): Promise<AbortController> {
  const { broker, store, settings } = platform;
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  for (const aggregate of aggregates) {
    const answer = async (request: string): Promise<Reply> => {
      try {
        return { response: await foldAsOf(store.log, aggregate, JSON.parse(request) as Asked<AsOfRequest>) };
      } catch (error) {
        if (error instanceof Outage) return { outage: error.message };
        return { fault: `A ${aggregate.kind} could not be refolded: ${(error as Error).message}` };
      }
    };
    broker.serve(
      asOfMessage(aggregate.kind),
      async (request) => JSON.stringify(await answer(request)),
      stopping.signal,
    );
  }
  if (!settings.databaseUrl) await openControlPort(platform, aggregates, stopping.signal);
  return stopping;
}

async function foldAsOf(
  log: LogReader,
  aggregate: Aggregate,
  { projectId, input }: Asked<AsOfRequest>,
): Promise<Folded | null> {
  let folded: Folded | undefined;
  for (let after: number | undefined = 0; after !== undefined;) {
    const page: Recorded<ReviewEvent>[] = await log.read({
      projectId,
      streamId: input.id,
      after,
      limit: PAGE,
    });
    for (const recorded of page) {
      if (isAfter(recorded, input)) return folded ?? null;
      const { event } = recorded;
      const withheld = event.type === 'review.answered' && event.finalAt > (input.withholdAt ?? Infinity);
      if (!withheld) folded = foldNext(aggregate, folded, recorded);
    }
    after = page[PAGE - 1]?.position;
  }
  return folded ?? null;
}
