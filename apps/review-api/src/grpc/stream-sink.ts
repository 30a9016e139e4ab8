import { once } from 'node:events';
import type { ServerWritableStream } from '@grpc/grpc-js';
import type protobuf from 'protobufjs';
import type { Sink } from '../waiting/event-streams.js';
import type { Frame } from '../waiting/frames.js';
import { toMessage } from './messages.js';
import { statusOf } from './status.js';

const MAX_UNREAD_FRAMES = 5000;
const DRAIN_PATIENCE_MS = 30_000;

export class StreamSink implements Sink {
  private readonly controller = new AbortController();
  readonly closed: AbortSignal = this.controller.signal;

  constructor(
    private readonly call: ServerWritableStream<Buffer, object>,
    private readonly frameType: protobuf.Type,
  ) {
    if (call.cancelled) this.controller.abort('closed');
    else call.once('cancelled', () => this.controller.abort('closed'));
  }

  send({ id, data }: Frame): void {
    if (this.call.writableLength > MAX_UNREAD_FRAMES) this.end();
    if (!this.closed.aborted) this.call.write(toMessage(this.frameType, { ...data, id }));
  }

  async drained(): Promise<void> {
    if (!this.call.writableNeedDrain) return;
    const signal = AbortSignal.any([this.closed, AbortSignal.timeout(DRAIN_PATIENCE_MS)]);
    await once(this.call, 'drain', { signal }).catch(() => this.end());
  }

  /** Never OK, which a client would take to mean that there is nothing more to hear. */
  end(): void {
    const message = 'The stream has ended on this server. Call again with the last id that you received.';
    this.fail(statusOf({ kind: 'unavailable', code: 'stream_ended', message }));
  }

  fail(status: object): void {
    if (this.closed.aborted) return;
    this.controller.abort('closed');
    this.call.emit('error', status);
  }
}
