import { EventEmitter } from 'node:events';
import { RefusalError } from '@countersign/contracts';
import { checkUrl, Settings, systemResolver, VERSION } from '@countersign/runtime';
import { Injectable } from '@nestjs/common';
import type { OnApplicationShutdown } from '@nestjs/common';
import { Agent } from 'undici';
import type { Dispatcher } from 'undici';
import { pinnedLookup } from './pinned-lookup.js';
import { SEND_TIMEOUT_MS } from './sender.js';
import type { Letter, Sender, SendResult } from './sender.js';

const MAX_RESPONSE_BYTES = 4096;
const COMMON_HEADERS = { 'content-type': 'application/json', 'user-agent': `Countersign/${VERSION}` };

@Injectable()
export class HttpSender implements Sender, OnApplicationShutdown {
  private readonly https: Agent;
  private readonly http: Agent;

  constructor(private readonly settings: Settings) {
    const agent = (protocol: string): Agent =>
      new Agent({
        autoSelectFamily: true,
        connect: { lookup: pinnedLookup(protocol, settings.callbackAllow, systemResolver) },
      });
    this.https = agent('https:');
    this.http = agent('http:');
  }

  async send({ url: text, headers, body, allowedHosts }: Letter): Promise<SendResult> {
    const url = new URL(text);
    const refusal = checkUrl(url, this.settings.callbackAllow, allowedHosts);
    if (refusal) return { error: refusal.refused.message };
    // An emitter is a much cheaper signal than an AbortController, and undici takes either.
    const signal = new EventEmitter();
    let timedOut = false;
    const timeout = setTimeout(() => (timedOut = signal.emit('abort') || true), SEND_TIMEOUT_MS);
    try {
      const request = {
        origin: url.origin,
        path: url.pathname + url.search,
        method: 'POST',
        body,
        signal,
      } as const;
      const agent = url.protocol === 'https:' ? this.https : this.http;
      return await resultOf(await agent.request({ ...request, headers: { ...COMMON_HEADERS, ...headers } }));
    } catch (error) {
      if (error instanceof RefusalError) return { error: error.message };
      if (timedOut) return { error: `Timed out: no reply within ${SEND_TIMEOUT_MS / 1000} seconds.` };
      return {
        error: `The connection failed: ${(error as NodeJS.ErrnoException).code ?? (error as Error).name}.`,
      };
    } finally {
      clearTimeout(timeout);
    }
  }

  async onApplicationShutdown(): Promise<void> {
    await Promise.all([this.https.destroy(), this.http.destroy()]);
  }
}

async function resultOf({ statusCode, headers, body }: Dispatcher.ResponseData): Promise<SendResult> {
  const response = await readStart(body);
  if (statusCode >= 200 && statusCode < 300) return { statusCode };
  const error = `HTTP ${statusCode}${statusCode >= 300 && statusCode < 400 ? ': redirects are not followed' : ''}`;
  return { statusCode, error, response, retryAfterSeconds: secondsUntil(String(headers['retry-after'])) };
}

/** The status has already decided the attempt, so a body that breaks off or never ends changes nothing. */
async function readStart(body: AsyncIterable<Buffer>): Promise<string> {
  let bytes: Buffer = Buffer.alloc(0);
  try {
    for await (const chunk of body) {
      bytes = Buffer.concat([bytes, chunk], Math.min(bytes.length + chunk.length, MAX_RESPONSE_BYTES));
      if (bytes.length === MAX_RESPONSE_BYTES) break;
    }
  } catch {
    // Keep what arrived.
  }
  return bytes.toString();
}

function secondsUntil(retryAfter: string): number | undefined {
  const seconds = /^\d+$/.test(retryAfter)
    ? Number(retryAfter)
    : (Date.parse(retryAfter) - Date.now()) / 1000;
  return seconds > 0 ? seconds : undefined;
}
