import { once } from 'node:events';
import { Agent, createServer, request } from 'node:http';

const PATIENCE_MS = 60_000;
// Every connection is kept, and none is idle for long enough that its server closes it.
const agent = new Agent({ keepAlive: true, maxFreeSockets: 1024, timeout: 4000 });

export function readAll(stream) {
  return new Promise((resolve, reject) => {
    const chunks = [];
    stream.on('data', (chunk) => chunks.push(chunk));
    stream.once('end', () => resolve(Buffer.concat(chunks))).once('error', reject);
  });
}

/** `node:http`, because `fetch` would take the processor time that is being measured. */
export class Rest {
  constructor(url, key) {
    Object.assign(this, { url, key, port: new URL(url).port });
  }

  /** A path is under /api/v1 unless it starts with a slash. Gives the response, still unread. */
  open(method, path, body, { headers, timeout = PATIENCE_MS } = {}) {
    return new Promise((resolve, reject) => {
      const call = request({
        agent,
        method,
        timeout,
        host: '127.0.0.1',
        port: this.port,
        path: path.startsWith('/') ? path : `/api/v1/${path}`,
        headers: { authorization: `Bearer ${this.key}`, 'content-type': 'application/json', ...headers },
      });
      call.once('timeout', () => call.destroy(new Error(`${method} ${path}: no reply`))).on('error', reject);
      call.once('response', (response) => {
        if (response.statusCode < 300) return resolve(response);
        const refused = (text) => reject(new Error(`${method} ${path}: ${response.statusCode} ${text}`));
        readAll(response).then(refused, reject);
      });
      call.end(body && JSON.stringify(body));
    });
  }

  async bytes(...call) {
    return readAll(await this.open(...call));
  }

  async get(path, options) {
    return JSON.parse(await this.bytes('GET', path, undefined, options));
  }

  async post(path, body = {}, options) {
    return JSON.parse(await this.bytes('POST', path, body, options));
  }

  async create(payload, more) {
    return (await this.post('reviews', { template: 'email-review', payload, ...more })).id;
  }

  decide(id, answer = { decision: 'approved' }) {
    return this.bytes('POST', `reviews/${id}/decide`, answer);
  }
}

export async function listen(handler) {
  const server = createServer({ keepAliveTimeout: PATIENCE_MS }, handler).unref();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${server.address().port}/hook`;
}

/** Things that a benchmark waits to be told of, by id. */
export class Arrivals {
  #waiting = new Map();

  arrive(id) {
    this.#waiting.get(id)?.();
  }

  /** Does `cause`, and waits for it and for the arrival. */
  async after(id, cause) {
    let timer;
    const arrival = new Promise((resolve, reject) => {
      this.#waiting.set(id, resolve);
      timer = setTimeout(() => reject(new Error(`Heard nothing of ${id}.`)), PATIENCE_MS);
    });
    try {
      await Promise.all([arrival, cause()]);
    } finally {
      clearTimeout(timer);
      this.#waiting.delete(id);
    }
  }
}

/** Accepts webhooks and callbacks, and reports each by its review's id. */
export async function webhookReceiver() {
  const arrivals = new Arrivals();
  const url = await listen(async (incoming, response) => {
    const body = await readAll(incoming);
    response.end();
    arrivals.arrive(JSON.parse(body).review_id);
  });
  return Object.assign(arrivals, { url });
}
