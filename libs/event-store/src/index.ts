export * from './alarm.js';
export * from './append/commit.js';
export { contentDigest, Draft, Unit } from './append/unit.js';
export type { Cause } from './append/unit.js';
export * from './background.js';
export * from './clock.js';
export * from './database/database.js';
export * from './database/outage.js';
export * from './event-store.js';
export * from './ids.js';
export * from './read/log-reader.js';
export * from './read/paging.js';
export * from './read/vault.js';
export * from './read/views.js';
export * from './schema/migrate.js';
export * from './schema/store-migrations.js';
export * from './telemetry.js';
export * from './timers/timer-runner.js';

/** Loaded on demand: a service on PostgreSQL never pays for PGlite. */
export function loadEmbedded(): Promise<typeof import('./database/embedded.js')> {
  return import('./database/embedded.js');
}
