import { once } from 'node:events';
import { Outage } from '@countersign/event-store';
import type { LogBatch } from '@countersign/event-store';
import { Broker } from './broker.js';
import type { BatchListener, Responder } from './broker.js';

export class InProcessBroker extends Broker {
  private readonly listeners: BatchListener[] = [];
  private readonly consumers = new Map<string, Set<BatchListener>>();
  private readonly responders = new Map<string, Responder>();

  announce(batch: LogBatch): void {
    for (const listener of this.listeners) listener(batch);
  }

  onAnnounced(listener: BatchListener): void {
    this.listeners.push(listener);
  }

  publish(batch: LogBatch): Promise<void> {
    for (const [first] of this.consumers.values()) first?.(batch);
    return Promise.resolve();
  }

  async consume(name: string, listener: BatchListener, signal: AbortSignal): Promise<void> {
    const group = this.consumers.get(name) ?? new Set();
    this.consumers.set(name, group.add(listener));
    if (!signal.aborted) await once(signal, 'abort');
    group.delete(listener);
  }

  async request(subject: string, request: string): Promise<string> {
    const responder = this.responders.get(subject);
    if (!responder) throw new Outage(`No service answers ${subject}.`);
    return responder(request);
  }

  serve(subject: string, responder: Responder, signal: AbortSignal): void {
    this.responders.set(subject, responder);
    signal.addEventListener('abort', () => this.responders.delete(subject));
  }

  get connected(): boolean {
    return true;
  }

  close(): Promise<void> {
    return Promise.resolve();
  }
}
