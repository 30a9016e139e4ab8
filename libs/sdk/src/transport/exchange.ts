import { setTimeout as sleep } from 'node:timers/promises';
import { CountersignError } from './errors.js';
import type { ErrorBody } from './errors.js';
import { parseJson } from './json.js';
import { send, textOf } from './send.js';
import type { Reply } from './send.js';

export interface Exchange {
  url: string;
  method: string;
  /** Called for each attempt, so that a signature is always fresh. */
  headers: () => Record<string, string>;
  body?: string;
  /** Sending it twice does no harm. Otherwise it is repeated only when it certainly had no effect. */
  repeatable: boolean;
  timeoutSeconds: number;
  retrySeconds: number;
  signal?: AbortSignal;
  fetch?: typeof fetch;
}

const TRANSIENT = new Set([0, 408, 429, 500, 502, 503, 504]);
const NEVER_CONNECTED = new Set(['ECONNREFUSED', 'EAI_AGAIN', 'UND_ERR_CONNECT_TIMEOUT']);
const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 5000;

/** One request, repeated through outages for up to `retrySeconds`. Gives the parsed body of a 2xx. */
export async function exchange(request: Exchange): Promise<unknown> {
  const giveUpAt = performance.now() + request.retrySeconds * 1000;
  for (let failures = 0; ; failures++) {
    const result = await attempt(request);
    if ('value' in result) return result.value;
    const { error, retryAfterMs = 0 } = result;
    const pauseMs = Math.max(retryAfterMs, backoff(failures));
    const safe = request.repeatable || error.status === 429 || NEVER_CONNECTED.has(causeCode(error) ?? '');
    if (!isTransient(error) || !safe || performance.now() + pauseMs > giveUpAt) throw error;
    await pause(pauseMs, request.signal);
  }
}

export function isTransient(error: CountersignError): boolean {
  return TRANSIENT.has(error.status);
}

/** Jittered, so that the clients of a restarted server do not all return at once. */
export function backoff(failures: number): number {
  return Math.min(FIRST_PAUSE_MS * 2 ** failures, LONGEST_PAUSE_MS) * (0.5 + Math.random() / 2);
}

/** Rejects with the signal's own reason, as `fetch` does. */
export async function pause(milliseconds: number, signal: AbortSignal | undefined): Promise<void> {
  await sleep(milliseconds, undefined, { signal }).catch(() => signal?.throwIfAborted());
}

/** Aborts with the caller's signal, or after `seconds` without a `renew`. Must be ended. */
export class Watchdog {
  private readonly controller = new AbortController();
  private readonly timer: NodeJS.Timeout;
  private readonly relay = (): void => this.controller.abort(this.caller?.reason);

  constructor(
    seconds: number,
    private readonly caller: AbortSignal | undefined,
  ) {
    caller?.throwIfAborted();
    caller?.addEventListener('abort', this.relay);
    this.timer = setTimeout(
      () => this.controller.abort(new Error(`no reply in ${seconds} s`)),
      seconds * 1000,
    );
  }

  get signal(): AbortSignal {
    return this.controller.signal;
  }

  renew(): void {
    this.timer.refresh();
  }

  end(): void {
    clearTimeout(this.timer);
    this.caller?.removeEventListener('abort', this.relay);
  }
}

type Attempt = { value: unknown } | { error: CountersignError; retryAfterMs?: number };

async function attempt(request: Exchange): Promise<Attempt> {
  const { url, method, body } = request;
  const headers = request.headers();
  const watchdog = new Watchdog(request.timeoutSeconds, request.signal);
  let response: Reply;
  let text: string;
  try {
    response = await send(url, { method, headers, body, signal: watchdog.signal }, request.fetch);
    text = await textOf(response);
  } catch (cause) {
    request.signal?.throwIfAborted();
    return { error: unreachable(url, watchdog.signal.reason ?? cause) };
  } finally {
    watchdog.end();
  }
  if (response.status === 204) return { value: undefined };
  const value = readJson(text);
  if (response.status >= 200 && response.status < 300 && value !== undefined) return { value };
  const retryAfterMs = Number(response.header('retry-after')) * 1000 || 0;
  return { error: refusal(url, response, text), retryAfterMs };
}

function readJson(text: string): unknown {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

export function refusal(url: string, reply: Reply, text: string): CountersignError {
  const { status } = reply;
  const { error } = (readJson(text) ?? {}) as { error?: ErrorBody };
  if (typeof error?.code === 'string') return new CountersignError(status, error);
  const location = reply.header('location');
  const what = location ? `a redirect to ${location}` : 'something other than Countersign’s JSON';
  const message = `${new URL(url).origin} answered ${status} with ${what}. Check the URL and any proxy.`;
  return new CountersignError(status, { code: 'unexpected_response', message });
}

export function unreachable(url: string, failure: unknown): CountersignError {
  const cause = ((failure as Error).cause ?? failure) as NodeJS.ErrnoException;
  const message = `Could not reach Countersign at ${new URL(url).origin}: ${cause.message || cause.code}.`;
  return new CountersignError(0, { code: 'connection_failed', message }, { cause });
}

function causeCode({ cause }: CountersignError): string | undefined {
  return (cause as NodeJS.ErrnoException | undefined)?.code;
}
