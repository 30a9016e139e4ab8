import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import type { FastifyReply } from 'fastify';
import type { Sink } from './event-streams.js';
import type { Frame } from './frames.js';

const MAX_UNREAD_BYTES = 2 ** 20;
const DRAIN_PATIENCE_MS = 30_000;

export function abortedOnClose(response: ServerResponse): AbortSignal {
  const controller = new AbortController();
  // The default reason is an exception, whose stack trace is costly and unused.
  if (response.closed) controller.abort('closed');
  else response.once('close', () => controller.abort('closed'));
  return controller.signal;
}

export class SseSink implements Sink {
  readonly closed: AbortSignal;
  private readonly response: ServerResponse;

  constructor(private readonly reply: FastifyReply) {
    this.response = reply.raw;
    this.closed = abortedOnClose(reply.raw);
  }

  send({ id, data }: Frame): void {
    if (!this.response.headersSent) {
      this.reply.hijack();
      this.response.writeHead(200, {
        'content-type': 'text/event-stream',
        'cache-control': 'no-store, no-transform',
        'x-accel-buffering': 'no',
        connection: 'close',
      });
    }
    this.write(`id: ${id}\ndata: ${JSON.stringify(data)}\n\n`);
  }

  heartbeat(): void {
    if (this.response.headersSent) this.write(': heartbeat\n\n');
  }

  async drained(): Promise<void> {
    if (!this.response.writableNeedDrain) return;
    const signal = AbortSignal.any([this.closed, AbortSignal.timeout(DRAIN_PATIENCE_MS)]);
    await once(this.response, 'drain', { signal }).catch(() => this.response.destroy());
  }

  end(): void {
    // A reader that is not reading would keep a polite ending waiting for ever.
    if (this.response.writableNeedDrain) this.response.destroy();
    else this.response.end();
  }

  private write(text: string): void {
    if (this.response.writableLength > MAX_UNREAD_BYTES) this.response.destroy();
    else if (!this.response.writableEnded) this.response.write(text);
  }
}
