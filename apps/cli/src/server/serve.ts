import type { Clock } from '@countersign/event-store';
import { loadServices } from './services.js';

/** Runs one service, or all of them, until a signal asks the process to stop. */
export async function serve(name: string | undefined, clock?: Clock): Promise<void> {
  const { runServices, Settings } = await import('@countersign/runtime');
  const settings = new Settings(process.env);
  if (name && !(settings.databaseUrl && settings.natsUrl)) {
    throw new Error(
      `Set DATABASE_URL and NATS_URL to run ${name} alone, or run "countersign start" for everything in one process.`,
    );
  }
  const running = await runServices(await loadServices(name), settings, clock);
  console.log(
    running.greeting?.join('\n') || `${name} is ready; health checks are on port ${settings.port}.`,
  );
  await new Promise((resolve) => process.once('SIGTERM', resolve).once('SIGINT', resolve));
  await running.stop();
}
