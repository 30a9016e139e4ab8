import { once } from 'node:events';
import { createServer } from 'node:http';
import type { ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { eventually } from '@countersign/testing';

export interface Received {
  path: string;
  headers: Record<string, string>;
  text: string;
  body: ReturnType<typeof JSON.parse>;
}

/** A webhook receiver on loopback. */
export class Receiver {
  readonly requests: Received[] = [];
  url = '';
  /** Replace it to fail, hang or answer otherwise. */
  respond = (response: ServerResponse, request: Received): unknown => request && response.end();

  private readonly server = createServer((request, response) => {
    text(request).then(
      (raw) => {
        const received = {
          path: request.url!,
          headers: request.headers as Received['headers'],
          text: raw,
          body: JSON.parse(raw || 'null'),
        };
        this.requests.push(received);
        this.respond(response, received);
      },
      () => response.destroy(),
    );
  });

  async start() {
    await once(this.server.listen(0, '127.0.0.1').unref(), 'listening');
    this.url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}/hook`;
    return this;
  }

  stop() {
    this.server.close().closeAllConnections();
  }

  answerWith(status: number, headers: Record<string, string> = {}, body = '') {
    this.respond = (response) => response.writeHead(status, headers).end(body);
  }

  get types() {
    return this.requests.map(({ body }) => body.type);
  }

  /** Waits for the nth request, counted from 1, of this type or of any. */
  got(type?: string, nth = 1) {
    return eventually(() => {
      const request = this.requests.filter(({ body }) => !type || body.type === type)[nth - 1];
      if (!request) throw new Error(`Waiting for ${type ?? 'request'} number ${nth}; got [${this.types}]`);
      return request;
    });
  }
}

const open: Receiver[] = [];
afterEach(() => open.splice(0).forEach((started) => started.stop()));

/** A receiver that lasts for the current test. */
export async function receiver() {
  const started = await new Receiver().start();
  open.push(started);
  return started;
}
