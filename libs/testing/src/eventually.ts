import { setTimeout as sleep } from 'node:timers/promises';

const LONGEST_PAUSE_MS = 100;

/** Retries `check` until it stops throwing and returns its value; out of time, throws its last error. */
export async function eventually<T>(
  check: () => T | Promise<T>,
  { timeoutMs = 30_000 }: { timeoutMs?: number } = {},
): Promise<T> {
  let failure: unknown = new Error(`The check did not finish within ${timeoutMs} ms.`);
  let timer: NodeJS.Timeout | undefined;
  let expired = false;

  const retry = async (): Promise<T> => {
    for (let pause = 5; !expired; pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
      try {
        return await check();
      } catch (error) {
        failure = error;
      }
      await sleep(pause);
    }
    throw failure;
  };
  // A check can also hang, so the deadline does not wait for it.
  const deadline = new Promise((resolve) => (timer = setTimeout(resolve, timeoutMs))).then(() => {
    expired = true;
    throw failure;
  });

  try {
    return await Promise.race([retry(), deadline]);
  } finally {
    clearTimeout(timer);
  }
}
