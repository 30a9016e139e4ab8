export { eventually } from './eventually.js';
export { temporaryFolder } from './folders.js';
export { freePort } from './ports.js';
export { ensureProgram } from './programs.js';
export { type NatsServer, startNats } from './servers/nats.js';
export { createDatabase, startPostgres } from './servers/postgres.js';
export type { TestServer } from './servers/server.js';
