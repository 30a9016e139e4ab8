import { RefusalError } from '@countersign/contracts';
import type { Asked, Message } from '@countersign/contracts';
import { currentTraceparent, Outage, SpanKind, traced } from '@countersign/event-store';
import { ClientProxy } from '@nestjs/microservices';
import type { ReadPacket, WritePacket } from '@nestjs/microservices';
import { firstValueFrom } from 'rxjs';
import type { Broker } from '../brokers/broker.js';
import type { Question, Reply } from './log-server.js';

/** Reaches another service's commands and queries. Its refusals and outages are thrown here as they were there. */
export class ServiceClient extends ClientProxy {
  constructor(private readonly broker: Broker) {
    super();
  }

  ask<In, Out>(
    message: Message<In, Out>,
    { projectId, actor }: Omit<Asked<In>, 'input'>,
    input: In,
  ): Promise<Out> {
    return traced(
      () => ({ name: `ask ${String(message)}`, kind: SpanKind.CLIENT, parent: currentTraceparent() }),
      () =>
        firstValueFrom(
          this.send<Out, Question>(message, { projectId, actor, input, traceparent: currentTraceparent() }),
        ),
    );
  }

  connect(): Promise<void> {
    return Promise.resolve();
  }

  /** The broker belongs to the process, which closes it. */
  close(): void {}

  unwrap<T>(): T {
    return this.broker as T;
  }

  protected publish({ pattern, data }: ReadPacket, respond: (packet: WritePacket) => void): () => void {
    this.broker
      .request(pattern as string, JSON.stringify(data))
      .then((text) => respond({ response: unpack(JSON.parse(text) as Reply) ?? null, isDisposed: true }))
      .catch((err: unknown) => respond({ err }));
    return () => undefined;
  }

  protected dispatchEvent<T>(): Promise<T> {
    return Promise.reject(new Error('Events are appended to the log, never emitted.'));
  }
}

function unpack(reply: Reply): unknown {
  if ('refused' in reply) throw new RefusalError(reply);
  if ('outage' in reply) throw new Outage(reply.outage);
  if ('fault' in reply) throw new Error(reply.fault);
  return reply.response;
}
