import { Clock } from '@countersign/event-store';
import { serveHealth } from './health.js';
import { createLogger } from './logging.js';
import { openPlatform } from './platform.js';
import type { Platform } from './platform.js';
import type { RunningService, Service } from './service.js';
import type { Settings } from './settings/settings.js';

/** Runs these services in this process. */
export async function runServices(
  services: Service[],
  settings: Settings,
  clock = new Clock(),
): Promise<RunningService> {
  const log = createLogger(settings.logLevel);
  let started: Platform | undefined = undefined;
  // Liveness probes must pass while we wait for the database. The embedded one is never waited for.
  const gateway = services.find((service) => service.servesHttp);
  const health = settings.databaseUrl || !gateway ? await serveHealth(settings, () => started) : undefined;
  const platform = await openPlatform(
    settings,
    services.flatMap(({ migrations }) => migrations),
    log,
    clock,
  );

  const running: RunningService[] = [];
  for (const service of services.filter((other) => other !== gateway))
    running.push(await service.start(platform));
  if (gateway) {
    health?.close();
    running.push(await gateway.start(platform));
  }
  started = platform;

  return {
    greeting: running.flatMap((service) => service.greeting ?? []),
    stop: async () => {
      started = undefined;
      // The gateway goes first, so that requests in flight can still reach the others.
      for (const service of running.toReversed()) await service.stop();
      await platform.close();
      health?.close();
    },
  };
}
