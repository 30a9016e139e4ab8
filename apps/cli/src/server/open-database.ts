import type { OpenedStore, Service } from '@countersign/runtime';
import { loadServices } from './services.js';

/** For commands that work on the database itself. It is migrated first, and closed afterwards. */
export async function withDatabase<T>(
  work: (opened: OpenedStore, services: Service[]) => T | Promise<T>,
): Promise<T> {
  const { createLogger, openStore, Settings } = await import('@countersign/runtime');
  const { Clock } = await import('@countersign/event-store');
  const settings = new Settings(process.env);
  const services = await loadServices();
  const migrations = services.flatMap((service) => service.migrations);
  const opened = await openStore(settings, migrations, createLogger(settings.logLevel), new Clock());
  try {
    return await work(opened, services);
  } finally {
    await opened.store.database.close();
  }
}
