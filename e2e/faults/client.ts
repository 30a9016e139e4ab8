import { setTimeout as sleep } from 'node:timers/promises';
import { Agent } from 'undici';
import type { History } from './history.js';

const PATIENCE_MS = 15_000;

/** A client behind a load balancer: it repeats a request, on each replica in turn, until it gets a real answer. */
export class Client {
  retries = 0;
  private turn = 0;
  private readonly agent = new Agent({ headersTimeout: PATIENCE_MS });

  constructor(
    private readonly origins: string[],
    private readonly history: History,
    readonly signal: AbortSignal,
  ) {}

  close() {
    return this.agent.destroy();
  }

  /** Throws on a status that is neither 2xx nor listed. */
  async call(key: string, path: string, body?: object, { also = [] as number[], sign = undefined } = {}) {
    const text = body && JSON.stringify(body);
    for (let replica = this.turn++, failures = 0; ; replica++, this.retries++) {
      this.signal.throwIfAborted();
      const answer = await this.send(replica, key, path, text, sign?.(text))
        .then(async ({ statusCode: status, body }) => ({ status, body: await body.json() }))
        .catch(() => undefined);
      if (answer && (answer.status < 300 || also.includes(answer.status))) return answer;
      if (answer && answer.status !== 503)
        throw new Error(`${path}: ${answer.status} ${JSON.stringify(answer.body)}`);
      await sleep(Math.min(1000, 50 * failures++));
    }
  }

  /** Follows the event stream until the client is closed, resuming after each break. */
  async follow(key: string, from: number) {
    const ids: number[] = [];
    let replica = this.history.readers.push({ from, ids });
    while (!this.signal.aborted) {
      try {
        const resume = { 'last-event-id': String(ids.at(-1) ?? from) };
        const { body } = await this.send(replica++, key, '/api/v1/events/stream', undefined, resume);
        let rest = '';
        for await (const chunk of body) {
          const blocks = (rest + chunk).split('\n\n');
          rest = blocks.pop();
          for (const block of blocks) {
            const [, id, type] = /^id: (\d+)\ndata: \{"type":"([^"]+)"/m.exec(block) ?? [];
            if (id && type !== 'open') ids.push(Number(id));
          }
        }
      } catch {
        // The replica went away; the next one takes over from the last id.
      }
      await sleep(100);
    }
  }

  private send(replica: number, key: string, path: string, body: string | undefined, headers = {}) {
    return this.agent.request({
      origin: this.origins[replica % this.origins.length],
      path,
      method: body ? 'POST' : 'GET',
      headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json', ...headers },
      body,
    });
  }
}
