import { CountersignError } from '../transport/errors.js';
import { backoff, isTransient, pause, refusal, unreachable, Watchdog } from '../transport/exchange.js';
import { send, textOf } from '../transport/send.js';
import type { CallOptions, Transport } from '../transport/transport.js';
import type { Decision } from './types.js';

export interface StreamEvent {
  /** Pass it as `after` to resume. */
  id: number;
  /** `open` comes first; then `review.created`, `review.decided` and so on. */
  type: string;
  review_id?: string;
  authorized?: boolean;
  decision?: Decision;
  template_slug?: string | null;
  chain_run_id?: string;
}

export interface StreamOptions extends CallOptions {
  after?: number;
  review_id?: string;
}

/** Three missed heartbeats. */
const SILENCE_SECONDS = 45;

/** The project's events, in order. A broken connection is resumed after the last event seen. */
export async function* streamEvents(
  transport: Transport,
  { signal, after, review_id }: StreamOptions,
): AsyncGenerator<StreamEvent> {
  let giveUpAt = performance.now() + transport.retrySeconds * 1000;
  let opened = false;
  for (let failures = 0; ; failures++) {
    const url = transport.locate('/events/stream', { review_id, last_event_id: after });
    try {
      for await (const event of connect(transport, url, signal)) {
        [after, failures, giveUpAt] = [event.id, 0, Infinity];
        if (!opened || event.type !== 'open') yield event;
        opened = true;
      }
    } catch (cause) {
      signal?.throwIfAborted();
      const error = cause instanceof CountersignError ? cause : unreachable(url, cause);
      if (!isTransient(error) || performance.now() > giveUpAt) throw error;
    }
    await pause(backoff(failures), signal);
  }
}

async function* connect(
  transport: Transport,
  url: string,
  signal?: AbortSignal,
): AsyncGenerator<StreamEvent> {
  const watchdog = new Watchdog(SILENCE_SECONDS, signal);
  try {
    const reply = await send(url, { headers: transport.headers(), signal: watchdog.signal }, transport.fetch);
    if (!reply.header('content-type')?.startsWith('text/event-stream'))
      throw refusal(url, reply, await textOf(reply));
    const decoder = new TextDecoder();
    let rest = '';
    for await (const chunk of reply.chunks) {
      watchdog.renew();
      const frames = (rest + decoder.decode(chunk, { stream: true })).split('\n\n');
      rest = frames.pop() ?? '';
      for (const frame of frames) {
        const [, id, data] = /^id: (\d+)\ndata: (.*)$/m.exec(frame) ?? [];
        if (data) yield { ...(JSON.parse(data) as StreamEvent), id: Number(id) };
      }
    }
  } finally {
    watchdog.end();
  }
}
