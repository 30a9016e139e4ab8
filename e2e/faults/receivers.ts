import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import type { History } from './history.js';

export type Mood = 'hang' | 'reset' | 'flap';

/** More would use up a delivery's five attempts, and a receiver that never answers is owed nothing. */
const MOST_FAILURES = 2;

/** The agents' side: webhook receivers, and the services that workflows call. */
export class Receivers {
  url = '';
  readonly moods = new Set<Mood>();
  /** Called once for each round of a workflow, with the path that it came to. */
  onRound: (path: string, callbackUrl: string) => void;
  private readonly failures = new Map<string, number>();
  private readonly heard = new Set<string>();
  private readonly waiting = new Map<string, () => void>();
  private readonly hung: ServerResponse[] = [];
  private readonly server = createServer({ keepAliveTimeout: 60_000 }, (request, response) =>
    text(request).then(
      (raw) => this.receive(request, raw, response),
      () => response.destroy(),
    ),
  );

  constructor(private readonly history: History) {}

  async start() {
    await once(this.server.listen({ port: 0, host: '127.0.0.1', backlog: 4096 }), 'listening');
    this.url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
    return this;
  }

  stop() {
    this.server.close().closeAllConnections();
    for (const wake of this.waiting.values()) wake();
  }

  recover(mood: Mood) {
    this.moods.delete(mood);
    if (mood === 'hang') for (const response of this.hung.splice(0)) response.destroy();
  }

  /** Resolves once a webhook about this review or run has arrived, whatever we then did with it. */
  async hear(id: string) {
    if (!this.heard.has(id)) await new Promise<void>((wake) => this.waiting.set(id, wake));
    this.waiting.delete(id);
  }

  private receive({ url, headers }: IncomingMessage, raw: string, response: ServerResponse) {
    const body = JSON.parse(raw);
    const id = String(headers['webhook-id']);
    const about = body.callback_url ?? body.chain_run_id ?? body.review_id;
    const failed = this.failures.get(id) ?? 0;
    // A workflow's service that answers 503 fails its step, by design.
    const flaps = !body.callback_url && this.history.calls.length % 2 === 0;
    const mood = failed < MOST_FAILURES && [...this.moods].find((one) => one !== 'flap' || flaps);
    const outcome = body.chain_run_id ? body.type : (body.decision ?? body.closed_reason);
    const digest = createHash('sha256').update(raw).digest('base64');
    this.history.calls.push({ id, about, outcome, digest, accepted: !mood });

    if (mood) this.failures.set(id, failed + 1);
    if (mood === 'hang') this.hung.push(response);
    else if (mood === 'reset') response.socket?.resetAndDestroy();
    else response.writeHead(mood ? 503 : 204).end();

    if (body.callback_url && !this.heard.has(about)) this.onRound(url, about);
    this.heard.add(about);
    this.waiting.get(about)?.();
  }
}
