import { shared } from './global-setup.js';

export default async function globalTeardown(): Promise<void> {
  await shared.postgres?.stop();
}
