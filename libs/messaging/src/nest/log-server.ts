import { RefusalError } from '@countersign/contracts';
import type { Asked, Refusal } from '@countersign/contracts';
import { Outage, SpanKind, traced } from '@countersign/event-store';
import type { Background, EventStore } from '@countersign/event-store';
import { Catch } from '@nestjs/common';
import type { RpcExceptionFilter } from '@nestjs/common';
import { Server } from '@nestjs/microservices';
import type { CustomTransportStrategy, MessageHandler } from '@nestjs/microservices';
import { isObservable, lastValueFrom, throwError } from 'rxjs';
import type { Observable } from 'rxjs';
import type { Broker } from '../brokers/broker.js';
import { Consumer } from '../log/consumer.js';
import type { Reaction } from '../log/consumer.js';
import { LOG_TRANSPORT } from './decorators.js';

export type Question = Asked<unknown> & { traceparent?: string };
export type Reply = { response: unknown } | { refused: Refusal } | { outage: string } | { fault: string };

/** Nest's own filter hides the error, and the transport must tell an outage from a bug. */
@Catch()
export class KeepErrors implements RpcExceptionFilter {
  catch(error: unknown): Observable<never> {
    return throwError(() => error);
  }
}

/** The transport strategy: feeds the log to `@ReactsTo` handlers and requests to `@Answers` handlers. */
export class LogServer extends Server implements CustomTransportStrategy {
  override transportId = LOG_TRANSPORT;

  constructor(
    private readonly service: string,
    private readonly store: EventStore,
    private readonly broker: Broker,
    private readonly background: Background,
  ) {
    super();
  }

  listen(done: (error?: unknown) => void): void {
    const reactions: Reaction[] = [];
    for (const [pattern, handler] of this.messageHandlers) {
      if (handler.isEventHandler) {
        const handle: Reaction['handle'] = async (recorded, unit) =>
          void (await call(handler, recorded, unit));
        reactions.push({ ...(handler.extras as Omit<Reaction, 'handle'>), handle });
      } else {
        const respond = async (request: string): Promise<string> => {
          const { traceparent, ...asked } = JSON.parse(request) as Question;
          const span = { name: `answer ${pattern}`, kind: SpanKind.SERVER, parent: traceparent };
          return JSON.stringify(
            await traced(
              () => span,
              () => this.answer(handler, asked),
            ),
          );
        };
        this.broker.serve(pattern, respond, this.background.signal);
      }
    }
    new Consumer(this.service, reactions, this.store, this.background)
      .start(this.broker)
      .then(() => done(), done);
  }

  close(): Promise<void> {
    return this.background.stop();
  }

  on(): never {
    throw new Error('This transport has no status events.');
  }

  unwrap<T>(): T {
    return this.broker as T;
  }

  private async answer(handler: MessageHandler, asked: Asked<unknown>): Promise<Reply> {
    try {
      return { response: await call(handler, asked) };
    } catch (error) {
      if (error instanceof RefusalError) return { refused: error.refusal };
      if (error instanceof Outage) return { outage: error.message };
      this.background.log.error({ err: error }, `${this.service} could not answer a request`);
      return { fault: `${this.service} failed; its log has the cause.` };
    }
  }
}

async function call(handler: MessageHandler, data: unknown, context?: unknown): Promise<unknown> {
  const result: unknown = await handler(data, context);
  return isObservable(result) ? lastValueFrom(result, { defaultValue: undefined }) : result;
}
