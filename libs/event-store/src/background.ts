import { setMaxListeners } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { Outage } from './database/outage.js';

export interface Log {
  info(details: object, message: string): void;
  warn(details: object, message: string): void;
  error(details: object, message: string): void;
}

/** Resolves early, without an error, when the signal aborts. */
export async function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  await delay(milliseconds, undefined, { signal }).catch(() => undefined);
}

/** Owns a service's loops, so that shutdown can stop them and wait for them. */
export class Background {
  private readonly controller = new AbortController();
  private readonly loops: Promise<void>[] = [];
  readonly signal: AbortSignal = this.controller.signal;

  constructor(readonly log: Log) {
    setMaxListeners(0, this.signal);
  }

  /** Runs `step` again and again until shutdown. A failure is logged once and waited out. */
  repeat(name: string, step: (signal: AbortSignal) => Promise<void>): void {
    this.loops.push(this.loop(name, step));
  }

  every(name: string, milliseconds: number, step: (signal: AbortSignal) => unknown): void {
    this.repeat(name, async (signal) => {
      await step(signal);
      await pause(milliseconds, signal);
    });
  }

  async stop(): Promise<void> {
    this.controller.abort();
    await Promise.all(this.loops);
  }

  private async loop(name: string, step: (signal: AbortSignal) => Promise<void>): Promise<void> {
    let lastFailure: string | undefined;
    while (!this.signal.aborted) {
      try {
        await step(this.signal);
        lastFailure = undefined;
      } catch (error) {
        if (String(error) !== lastFailure && !this.signal.aborted) {
          if (error instanceof Outage) this.log.warn({ cause: error.message }, `${name} is waiting`);
          else this.log.error({ err: error }, `${name} failed`);
        }
        lastFailure = String(error);
        await pause(500, this.signal);
      }
    }
  }
}
