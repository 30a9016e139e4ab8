import { Outage } from '@countersign/event-store';
import type { Background } from '@countersign/event-store';
import { connect } from 'nats';
import type { ConnectionOptions, NatsConnection } from 'nats';

type Subscriber = (connection: NatsConnection) => void;

/** The client ignores credentials in a URL. Several servers are separated by commas. */
export function connectionOptions(urls: string): ConnectionOptions {
  const servers = urls.split(',').map((url) => new URL(url.trim()));
  const [user, pass] = [servers[0]?.username, servers[0]?.password].map((part) =>
    decodeURIComponent(part ?? ''),
  );
  return {
    servers: servers.map(({ host }) => host),
    ...(servers[0]?.protocol === 'tls:' && { tls: {} }),
    ...(pass ? { user, pass } : user && { token: user }),
  };
}

/**
 * Keeps one connection up. A lost one is closed and replaced rather than resumed, so that a wiped
 * server and a first start take the same path, and nothing is buffered meanwhile.
 */
export class NatsLink {
  private live: NatsConnection | undefined;
  private readonly subscribers: Subscriber[] = [];
  /** Not being connected is no outage until the first attempt has ended. */
  private readonly firstAttempt: Promise<void>;

  constructor(options: ConnectionOptions, background: Background) {
    let attempted: () => void;
    this.firstAttempt = new Promise((resolve) => (attempted = resolve));
    background.repeat('NATS', async (signal) => {
      const settings = { ...options, reconnect: false, noEcho: true, timeout: 2000, pingInterval: 2000 };
      const connection = await connect(settings).catch((error: Error) => {
        attempted();
        throw new Outage(`NATS is unavailable: ${error.message}`);
      });
      const close = (): void => void connection.close();
      signal.addEventListener('abort', close);
      if (signal.aborted) close();
      else {
        this.live = connection;
        for (const subscribe of this.subscribers) subscribe(connection);
      }
      attempted();
      await connection.closed();
      this.live = undefined;
      signal.removeEventListener('abort', close);
      throw new Outage('The connection to NATS closed.');
    });
  }

  get current(): NatsConnection | undefined {
    return this.live?.isClosed() ? undefined : this.live;
  }

  /** Runs on this connection and on each later one. */
  onConnected(subscribe: Subscriber): void {
    this.subscribers.push(subscribe);
    if (this.current) subscribe(this.current);
  }

  /** Whatever goes wrong with NATS is an outage: nothing in it is ours to repair. */
  async use<T>(work: (connection: NatsConnection) => Promise<T>): Promise<T> {
    if (!this.current) await this.firstAttempt;
    try {
      if (!this.current) throw new Error('not connected');
      return await work(this.current);
    } catch (error) {
      throw new Outage(`NATS is unavailable: ${(error as Error).message}`, { cause: error });
    }
  }
}
