import type { LogBatch } from '@countersign/event-store';

export type BatchListener = (batch: LogBatch) => void;
export type Responder = (request: string) => Promise<string>;

/**
 * Carries news between services. It is trusted for speed alone: whatever it drops, repeats or
 * reorders, readers of the log put right from the events table.
 */
export abstract class Broker {
  /** Tells every listener, here and in other processes, of events that have just committed. */
  abstract announce(batch: LogBatch): void;
  abstract onAnnounced(listener: BatchListener): void;

  /** Adds to the ordered stream. Only the relay calls this. */
  abstract publish(batch: LogBatch): Promise<void>;
  /** Gives each published batch to one of the replicas that use this name, until the signal aborts. */
  abstract consume(name: string, listener: BatchListener, signal: AbortSignal): Promise<void>;

  /** Rejects with `Outage` if no replica answers. */
  abstract request(subject: string, request: string): Promise<string>;
  abstract serve(subject: string, responder: Responder, signal: AbortSignal): void;

  abstract get connected(): boolean;
  abstract close(): Promise<void>;
}
