import { currentTypeVersion } from '@countersign/contracts';
import type { Recorded } from '@countersign/contracts';
import type { LogBatch } from '@countersign/event-store';

interface BatchMessage extends LogBatch {
  shapes: number;
}

/** Versions only rise, so two releases agree on this sum only if they agree on the shape of every event. */
function shapesOf(events: Recorded[]): number {
  return events.reduce((sum, { event }) => sum + currentTypeVersion(event.type), 0);
}

/** Splits a batch into messages that the server accepts. An event too big for one is left to the table. */
export function encodeBatch({ after, events }: LogBatch, maxBytes: number): Buffer[] {
  const message: BatchMessage = { after, events, shapes: shapesOf(events) };
  const bytes = Buffer.from(JSON.stringify(message));
  if (bytes.length <= maxBytes) return [bytes];
  const first = events.slice(0, events.length >> 1);
  const last = first.at(-1);
  if (!last) return [];
  const second = { after: { position: last.position, at: last.at }, events: events.slice(first.length) };
  return [...encodeBatch({ after, events: first }, maxBytes), ...encodeBatch(second, maxBytes)];
}

/**
 * Throws if the message is no batch. Gives nothing if another release wrote it in other shapes:
 * those events are read from the table, which upcasts them.
 */
export function decodeBatch(text: string): LogBatch | undefined {
  const { after, events, shapes } = JSON.parse(text) as BatchMessage;
  const consecutive = events.every(({ position }, index) => position === after.position + index + 1);
  if (events.length === 0 || !consecutive) throw new Error('Its events are not consecutive.');
  return shapes === shapesOf(events) ? { after, events } : undefined;
}
