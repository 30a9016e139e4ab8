import type { Aggregate, Identified } from '../log/aggregate.js';
import { message } from '../log/message.js';
import type { Message } from '../log/message.js';
import type { Recorded } from '../log/recorded.js';

/** A point in a stream's history. Both ends are included; with neither, it is the present. */
export interface Moment {
  position?: number;
  at?: number;
}

/** A stream's state, and the last event that went into it. */
export interface Folded<S extends Identified = Identified> {
  state: S;
  version: number;
  position: number;
  at: number;
}

export function kindOf(eventType: string): string {
  return eventType.slice(0, eventType.indexOf('.'));
}

export function isAfter({ position, at }: Recorded, moment: Moment): boolean {
  return position > (moment.position ?? Infinity) || at > (moment.at ?? Infinity);
}

export function foldNext(aggregate: Aggregate, folded: Folded | undefined, recorded: Recorded): Folded {
  const { version, position, at, event } = recorded;
  return { state: aggregate.evolve(folded?.state, event, recorded), version, position, at };
}

export interface AsOfRequest extends Moment {
  id: string;
  /** Leaves out answers whose undo windows are still open at this time. */
  withholdAt?: number;
}

/** Answered by the service that owns this kind of stream, since no other has its `evolve`. */
export function asOfMessage(kind: string): Message<AsOfRequest, Folded | null> {
  return message(`as-of.${kind}`);
}
