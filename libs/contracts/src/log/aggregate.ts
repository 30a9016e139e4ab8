import type { DomainEvent, Stamp } from './recorded.js';

export type Row = Record<string, string | number | boolean | Date | null | undefined>;

/** When a stream next needs attention. */
export interface Timer {
  dueAt: number;
  /** Work in one lane shares a concurrency cap, so one slow destination cannot take every slot. */
  lane?: string;
  /** Work in one queue runs one at a time, lowest position first. */
  queue?: { name: string; position: number };
}

export interface Identified {
  id: string;
  projectId: string;
}

/**
 * One kind of stream. Its view row and its timer are pure functions of its state, and the state is
 * a fold of its events. So every view can be rebuilt, or read as of any position, in the same way.
 */
export interface Aggregate<S extends Identified = Identified, E extends DomainEvent = DomainEvent> {
  /** The part of its event types before the dot. */
  kind: string;
  /** Has the columns `project_id`, `id`, `version` and `state`, and those that `columns` gives. */
  table: string;
  /** The state must survive `JSON.stringify`. */
  evolve(state: S | undefined, event: E, stamp: Stamp): S;
  columns?(state: S): Row;
  timer?(state: S): Timer | undefined;
}

/** For `evolve`: every event but a stream's first has a state before it. */
export function started<S>(state: S | undefined): S {
  if (state === undefined) throw new Error('A stream must start with the event that creates it.');
  return state;
}
