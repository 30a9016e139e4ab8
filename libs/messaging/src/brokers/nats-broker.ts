import { Background, Outage } from '@countersign/event-store';
import type { Log, LogBatch } from '@countersign/event-store';
import { AckPolicy, DeliverPolicy, nanos } from 'nats';
import type { ConnectionOptions, Msg, NatsConnection } from 'nats';
import { decodeBatch, encodeBatch } from './batch-messages.js';
import { Broker } from './broker.js';
import type { BatchListener, Responder } from './broker.js';
import { NatsLink } from './nats-connection.js';

export interface NatsSettings {
  connection: ConnectionOptions;
  /** Keeps apart deployments that share a server. */
  namespace: string;
  streamReplicas: number;
}

const REQUEST_TIMEOUT_MS = 5000;

export class NatsBroker extends Broker {
  private readonly background: Background;
  private readonly link: NatsLink;
  private readonly stream: string;
  private readonly prefix: string;
  private readonly listeners: BatchListener[] = [];
  private readonly responders = new Map<string, Responder>();
  private streamKnownOn: NatsConnection | undefined;

  constructor(
    private readonly settings: NatsSettings,
    private readonly log: Log,
  ) {
    super();
    this.background = new Background(log);
    this.link = new NatsLink(settings.connection, this.background);
    this.stream = `COUNTERSIGN_${settings.namespace}`;
    this.prefix = `countersign.${settings.namespace}`;
  }

  announce(batch: LogBatch): void {
    for (const listener of this.listeners) listener(batch);
    const connection = this.link.current;
    if (!connection) return;
    for (const bytes of encodeBatch(batch, maxBytes(connection)))
      connection.publish(`${this.prefix}.committed`, bytes);
  }

  onAnnounced(listener: BatchListener): void {
    this.listeners.push(listener);
    this.link.onConnected((connection) =>
      connection.subscribe(`${this.prefix}.committed`, {
        callback: (error, message) => void (error ?? this.hand(message, listener)),
      }),
    );
  }

  publish(batch: LogBatch): Promise<void> {
    return this.link.use(async (connection) => {
      if (this.streamKnownOn !== connection) await this.ensureStream(connection);
      // If the publish fails, look again: the stream may have been deleted.
      this.streamKnownOn = undefined;
      for (const bytes of encodeBatch(batch, maxBytes(connection))) {
        await connection.jetstream({ timeout: 2000 }).publish(`${this.prefix}.log`, bytes);
      }
      this.streamKnownOn = connection;
    });
  }

  consume(name: string, listener: BatchListener, signal: AbortSignal): Promise<void> {
    return this.link.use(async (connection) => {
      await this.ensureStream(connection);
      const manager = await connection.jetstreamManager({ checkAPI: false });
      // The cursor in PostgreSQL says where to resume, so a new consumer need not replay the stream,
      // and an acknowledgement would tell the server nothing that matters.
      await manager.consumers.add(this.stream, {
        durable_name: name,
        ack_policy: AckPolicy.None,
        deliver_policy: DeliverPolicy.New,
      });
      const consumer = await connection.jetstream().consumers.get(this.stream, name);
      const messages = await consumer.consume({
        abort_on_missing_resource: true,
        max_messages: 200,
        expires: 10_000,
      });
      const stop = (): void => messages.stop();
      signal.addEventListener('abort', stop);
      if (signal.aborted) stop();
      void connection.closed().then(stop);
      try {
        for await (const message of messages) this.hand(message, listener);
      } finally {
        signal.removeEventListener('abort', stop);
      }
      if (!signal.aborted) throw new Error('the consumer ended');
    });
  }

  async request(subject: string, request: string): Promise<string> {
    // The connection does not hear its own messages.
    const local = this.responders.get(subject);
    if (local) return local(request);
    try {
      const reply = await this.link.use((connection) =>
        connection.request(`${this.prefix}.ask.${subject}`, Buffer.from(request), {
          timeout: REQUEST_TIMEOUT_MS,
        }),
      );
      return reply.string();
    } catch (error) {
      throw new Outage(`No service answers ${subject}.`, { cause: error });
    }
  }

  serve(subject: string, responder: Responder, signal: AbortSignal): void {
    this.responders.set(subject, responder);
    signal.addEventListener('abort', () => this.responders.delete(subject));
    const answer = (message: Msg): void =>
      void responder(message.string())
        .then((reply) => message.respond(Buffer.from(reply)))
        .catch((error: unknown) => this.log.warn({ err: error, subject }, 'a reply could not be sent'));
    this.link.onConnected((connection) => {
      if (signal.aborted) return;
      const subscription = connection.subscribe(`${this.prefix}.ask.${subject}`, {
        queue: 'replicas',
        callback: (error, message) => void (error ?? answer(message)),
      });
      signal.addEventListener('abort', () => subscription.unsubscribe());
    });
  }

  get connected(): boolean {
    return this.link.current !== undefined;
  }

  close(): Promise<void> {
    return this.background.stop();
  }

  private hand(message: Pick<Msg, 'string'>, listener: BatchListener): void {
    try {
      const batch = decodeBatch(message.string());
      if (batch) listener(batch);
    } catch (error) {
      this.log.warn({ err: error }, 'dropped a broker message that is not part of the log');
    }
  }

  private async ensureStream(connection: NatsConnection): Promise<void> {
    const { streams } = await connection.jetstreamManager({ checkAPI: false });
    // An operator's changes to an existing stream are left alone.
    await streams.info(this.stream).catch(() =>
      streams.add({
        name: this.stream,
        subjects: [`${this.prefix}.log`],
        num_replicas: this.settings.streamReplicas,
        max_age: nanos(3600_000),
        max_bytes: 128 * 2 ** 20,
      }),
    );
  }
}

/** The client throws on a message above the server's own limit. */
function maxBytes({ info }: NatsConnection): number {
  return info?.max_payload ?? 0;
}
