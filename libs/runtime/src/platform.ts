import { readFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { Sealer } from '@countersign/crypto';
import {
  Background,
  Database,
  EventStore,
  loadEmbedded,
  migrate,
  Outage,
  sqlState,
  storeMigrations,
} from '@countersign/event-store';
import type { Clock, Log, Migration } from '@countersign/event-store';
import { connectionOptions, InProcessBroker, NatsBroker } from '@countersign/messaging';
import type { Broker } from '@countersign/messaging';
import { credsAuthenticator } from 'nats';
import { generatedMasterKey } from './settings/master-key.js';
import type { Settings } from './settings/settings.js';

/** What the services in one process share. */
export interface Platform {
  settings: Settings;
  log: Log;
  sealer: Sealer;
  store: EventStore;
  broker: Broker;
  close(): Promise<void>;
}

export interface OpenedStore {
  store: EventStore;
  sealer: Sealer;
}

/** Opens and migrates the database, waiting for as long as it is away. */
export async function openStore(
  settings: Settings,
  migrations: Migration[],
  log: Log,
  clock: Clock,
  onWaiting?: () => Promise<void>,
): Promise<OpenedStore> {
  if (settings.databaseUrl && !settings.masterKey) {
    throw new Error(
      'COUNTERSIGN_MASTER_KEY must be set when DATABASE_URL is. Make one with: openssl rand -base64 32',
    );
  }
  const database = settings.databaseUrl
    ? Database.connect(settings.databaseUrl, settings.databasePoolSize)
    : await (await loadEmbedded()).openEmbedded(settings.dataDir);
  try {
    const sealer = new Sealer(settings.masterKey ?? (await generatedMasterKey(settings.dataDir)));
    const store = await patiently(log, onWaiting, async () => {
      await migrate(database, [...storeMigrations, ...migrations]);
      return EventStore.open(database, sealer, clock);
    });
    return { store, sealer };
  } catch (error) {
    await database.close();
    throw error;
  }
}

export async function openPlatform(
  settings: Settings,
  migrations: Migration[],
  log: Log,
  clock: Clock,
  onWaiting?: () => Promise<void>,
): Promise<Platform> {
  const { store, sealer } = await openStore(settings, migrations, log, clock, onWaiting);
  const upkeep = new Background(log);
  if (!settings.databaseUrl) (await loadEmbedded()).maintainEmbedded(store.database, upkeep);
  const broker = openBroker(settings, store.logId, log);
  store.onCommitted((batch) => broker.announce(batch));
  const close = async (): Promise<void> => {
    await upkeep.stop();
    await store
      .releaseLeases()
      .catch((error: unknown) => log.warn({ err: error }, 'leases will run out by themselves'));
    await broker.close();
    await store.database.close();
  };
  return { settings, log, sealer, store, broker, close };
}

function openBroker(settings: Settings, logId: string, log: Log): Broker {
  const { natsUrl, natsCaFile, natsCredentialsFile, natsStreamReplicas } = settings;
  if (!natsUrl) return new InProcessBroker();
  const connection = {
    ...connectionOptions(natsUrl),
    ...(natsCaFile && { tls: { caFile: natsCaFile } }),
    ...(natsCredentialsFile && { authenticator: credsAuthenticator(readFileSync(natsCredentialsFile)) }),
  };
  return new NatsBroker(
    { connection, namespace: logId.slice(0, 8), streamReplicas: natsStreamReplicas },
    log,
  );
}

async function patiently<T>(
  log: Log,
  onWaiting: (() => Promise<void>) | undefined,
  attempt: () => Promise<T>,
): Promise<T> {
  for (let failures = 0; ; failures++) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof Outage)) throw error;
      if (isTurnedAway(error)) {
        const { message } = error.cause as Error;
        throw new Error(
          `PostgreSQL refused the connection: ${message}. Check the user, password and database in DATABASE_URL.`,
          { cause: error },
        );
      }
      await onWaiting?.();
      if (failures % 20 === 0) log.warn({ cause: error.message }, 'waiting for the database at DATABASE_URL');
      await delay(500);
    }
  }
}

/** Waiting does not put a wrong password or database name right. PgBouncer and the driver give these no code of their own. */
function isTurnedAway({ cause, message }: Outage): boolean {
  const refused = /^(28|3D000)/.test(sqlState(Object(cause)) ?? '');
  return refused || /authentication failed|no such database|client password must be/.test(message);
}
