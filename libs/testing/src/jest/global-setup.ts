import { startPostgres } from '../servers/postgres.js';
import type { TestServer } from '../servers/server.js';

/** Jest loads the setup and the teardown into one process, so they meet here. */
export const shared: { postgres?: TestServer } = {};

export default async function globalSetup(): Promise<void> {
  shared.postgres = await startPostgres();
  process.env.TEST_POSTGRES_URL = shared.postgres.url;
}
