import type { Server } from 'node:http';
import { setDefaultAutoSelectFamilyAttemptTimeout } from 'node:net';
import { Background, Clock, Outage } from '@countersign/event-store';
import { serveHealth } from './health.js';
import { createLogger } from './logging.js';
import { openPlatform } from './platform.js';
import type { Platform } from './platform.js';
import { checkPortIsFree } from './ports.js';
import type { RunningService, Service } from './service.js';
import { followPublicUrl, recordPublicUrl } from './settings/public-url.js';
import type { Settings } from './settings/settings.js';
import { watchPlatform } from './telemetry/gauges.js';

/** Runs these services in this process. If it throws, the process must exit. */
export async function runServices(
  services: Service[],
  settings: Settings,
  clock = new Clock(),
): Promise<RunningService> {
  const name = (services.length === 1 && services[0]?.name) || 'countersign';
  const log = createLogger(settings.logLevel).child({ service: name });
  // Node gives up on each address but a host's last after 250 ms, less than a round trip to a far receiver.
  setDefaultAutoSelectFamilyAttemptTimeout(1500);
  // An outage fails every query in flight at once, so one that nobody awaits any longer must not end the process.
  process.on('unhandledRejection', (error) => {
    if (!(error instanceof Outage)) throw error;
    log.warn({ cause: error.message }, 'a query that nobody awaited failed');
  });
  const watched = settings.metricsPort || settings.exportsTraces || settings.exportsMetrics;
  const stopTelemetry =
    watched && (await (await import('./telemetry/sdk.js')).startTelemetry(name, settings));

  let started: Platform | undefined = undefined;
  let health: Server | undefined;
  // Liveness probes must pass while we wait for the database.
  const answerProbes = async (): Promise<void> => {
    health ??= await serveHealth(settings, () => started);
  };
  const migrations = services.flatMap((service) => service.migrations);
  const platform = await openPlatform(settings, migrations, log, clock, answerProbes);
  watchPlatform(platform);

  const gateway = services.find((service) => service.servesHttp);
  const background = new Background(log);
  if (!gateway && !settings.publicUrlIsSet) followPublicUrl(platform, background);
  const running: RunningService[] = [];
  for (const service of services.filter((other) => other !== gateway))
    running.push(await service.start(platform));
  if (gateway) {
    health?.close();
    // A first start makes credentials that are shown only once, so it must not fail after that.
    await checkPortIsFree(settings.host, settings.port, 'PORT');
    if (settings.grpcPort) await checkPortIsFree(settings.host, settings.grpcPort, 'GRPC_PORT');
    await recordPublicUrl(platform);
    running.push(await gateway.start(platform));
  } else await answerProbes();
  started = platform;

  return {
    greeting: running.flatMap((service) => service.greeting ?? []),
    stop: async () => {
      started = undefined;
      // The gateway goes first, so that requests in flight can still reach the others.
      for (const service of running.toReversed()) await service.stop();
      await background.stop();
      await platform.close();
      health?.close();
      if (stopTelemetry)
        await stopTelemetry().catch(() => log.warn({}, 'the last telemetry could not be exported'));
    },
  };
}
