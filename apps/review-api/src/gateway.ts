import { Background } from '@countersign/event-store';
import { KeepErrors, LogServer, LogTail, startRelay } from '@countersign/messaging';
import { NEST_OPTIONS, serviceModule } from '@countersign/runtime';
import type { Platform, RunningService } from '@countersign/runtime';
import { NestFactory } from '@nestjs/core';
import type { NestMicroservice } from '@nestjs/microservices';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { AccessGuard } from './access/access.guard.js';
import type { GatewayFeature } from './feature.js';
import { createAdapter, drain } from './http/adapter.js';
import { Failures } from './http/errors.js';
import { HealthController } from './http/health.controller.js';
import { watchReviewQueue } from './reviews/review-gauges.js';
import { Watchers } from './waiting/watchers.js';

export async function startGateway(
  name: string,
  features: GatewayFeature[],
  platform: Platform,
): Promise<RunningService> {
  const { settings, store, broker } = platform;
  const background = new Background(platform.log);
  const tail = new LogTail(store, broker);
  await tail.start(background);
  await startRelay(store, tail, broker, background);
  watchReviewQueue(store);

  const failures = new Failures(settings, background);
  const own = [
    { provide: LogTail, useValue: tail },
    { provide: Failures, useValue: failures },
  ];
  const root = { ...serviceModule(platform, background, features, own), controllers: [HealthController] };
  const adapter = createAdapter(settings, failures);
  const app = await NestFactory.create<NestFastifyApplication>(root, adapter, {
    ...NEST_OPTIONS,
    bodyParser: false,
  });
  app.useGlobalFilters(failures).useGlobalGuards(app.get(AccessGuard));

  const greeting: string[] = [];
  for (const feature of features) greeting.push(...((await feature.prepare?.(app)) ?? []));

  const reactions = app.connectMicroservice(
    { strategy: new LogServer(name, store, broker, background) },
    { deferInitialization: true },
  ) as NestMicroservice;
  reactions.useGlobalFilters(new KeepErrors());
  // Both halves share their providers, and Nest would otherwise start each one's loops twice.
  reactions.setIsInitHookCalled(true);
  await app.init();
  await app.startAllMicroservices();
  await app.listen({ port: settings.port, host: settings.host, backlog: 8192 });

  return {
    greeting,
    stop: async () => {
      app.get(Watchers).close();
      // Requests in flight finish before the loops that they rely on stop.
      await drain(adapter);
      await app.close();
    },
  };
}
