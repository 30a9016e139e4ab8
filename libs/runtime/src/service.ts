import 'reflect-metadata';
import type { Aggregate } from '@countersign/contracts';
import { Sealer } from '@countersign/crypto';
import { Background, Clock, Database, EventStore } from '@countersign/event-store';
import type { Migration } from '@countersign/event-store';
import { Broker, KeepErrors, LogServer, ServiceClient } from '@countersign/messaging';
import { Module } from '@nestjs/common';
import type { DynamicModule, Provider, Type } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import type { MicroserviceOptions } from '@nestjs/microservices';
import { CallbackGuard } from './outbound/callback-guard.js';
import type { Platform } from './platform.js';
import { Settings } from './settings/settings.js';

export interface RunningService {
  /** Lines for the person who started it, such as first credentials. Never logged. */
  greeting?: string[];
  stop(): Promise<void>;
}

/** One folder of a service. */
export interface Feature {
  modules: Type[];
  migrations?: Migration[];
  aggregates?: Aggregate[];
}

/** What an app gives the command line, which composes them. */
export interface Service {
  name: string;
  /** It answers on `PORT` itself, health checks included. */
  servesHttp?: true;
  migrations: Migration[];
  /** The streams that only it writes. */
  aggregates: Aggregate[];
  start(platform: Platform): Promise<RunningService>;
}

export function defineService<F extends Feature>(
  name: string,
  features: F[],
  start: (name: string, features: F[], platform: Platform) => Promise<RunningService> = startWorker,
): Service {
  return {
    name,
    migrations: features.flatMap(({ migrations }) => migrations ?? []),
    aggregates: features.flatMap(({ aggregates }) => aggregates ?? []),
    start: (platform) => start(name, features, platform),
  };
}

@Module({})
class PlatformModule {}

@Module({})
class ServiceModule {}

/** The root module of one service: its features, with the platform's parts injectable everywhere. */
export function serviceModule(
  platform: Platform,
  background: Background,
  features: Feature[],
  own: Provider[] = [],
): DynamicModule {
  const { settings, store, broker, sealer } = platform;
  const providers = [
    { provide: Settings, useValue: settings },
    { provide: EventStore, useValue: store },
    { provide: Database, useValue: store.database },
    { provide: Clock, useValue: store.clock },
    { provide: Sealer, useValue: sealer },
    { provide: Broker, useValue: broker },
    { provide: Background, useValue: background },
    { provide: ServiceClient, useValue: new ServiceClient(broker) },
    { provide: CallbackGuard, useValue: new CallbackGuard(settings.callbackAllow) },
    ...own,
  ];
  const shared = { module: PlatformModule, global: true, providers, exports: providers };
  return { module: ServiceModule, imports: [shared, ...features.flatMap(({ modules }) => modules)] };
}

export const NEST_OPTIONS = { logger: false, abortOnError: false } as const;

/** Starts a service that only reacts to the log and answers other services. */
async function startWorker(name: string, features: Feature[], platform: Platform): Promise<RunningService> {
  const background = new Background(platform.log);
  const app = await NestFactory.createMicroservice<MicroserviceOptions>(
    serviceModule(platform, background, features),
    {
      ...NEST_OPTIONS,
      strategy: new LogServer(name, platform.store, platform.broker, background),
    },
  );
  await app.useGlobalFilters(new KeepErrors()).listen();
  return { stop: () => app.close() };
}
