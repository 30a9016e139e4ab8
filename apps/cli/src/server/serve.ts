import { setFlagsFromString } from 'node:v8';
import type { Clock } from '@countersign/event-store';
import { loadServices } from './services.js';

// Requests get 10 seconds to finish, and then a delivery that has just begun may take 15.
const STOP_LIMIT_MS = 30_000;

/** Runs one service, or all of them, until a signal asks the process to stop. */
export async function serve(name: string | undefined, clock?: Clock): Promise<void> {
  // V8 would let the heap grow to four times what is live before it collects.
  setFlagsFromString('--heap-growing-percent=60');
  // A container's first process ignores signals that it has no handler for, even while it is starting.
  let onSignal: () => void = () => process.exit(0);
  for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, () => onSignal());

  const { runServices, Settings } = await import('@countersign/runtime');
  const settings = new Settings(process.env);
  if (name && !(settings.databaseUrl && settings.natsUrl)) {
    throw new Error(
      `Set DATABASE_URL and NATS_URL to run ${name} alone, or run "countersign start" for everything in one process.`,
    );
  }
  const { withCustodian } = await import('../audit/custodian.js');
  const running = await runServices(withCustodian(await loadServices(name)), settings, clock);
  // Later signals change nothing: npm passes on the Ctrl-C that the terminal has already sent.
  const signalled = new Promise<void>((resolve) => (onSignal = resolve));
  console.log(
    running.greeting?.join('\n') || `${name} is ready; health checks are on port ${settings.port}.`,
  );
  await signalled;
  setTimeout(giveUp, STOP_LIMIT_MS).unref();
  await running.stop();
}

function giveUp(): void {
  console.error('countersign: stopped before all work was done. It will resume when its leases run out.');
  process.exit(1);
}
