import type { Recorded, Row } from '@countersign/contracts';

export type NewEvent = Omit<Recorded, 'position'>;

/** Names one event in a way that a log restored from backup cannot repeat. */
export interface Mark {
  position: number;
  at: number;
}

export interface CursorMove {
  name: string;
  /** The commit fails unless the cursor is still at this revision. */
  revision: number;
  to: Mark;
}

/** Everything in it is stored together, or none of it. */
export interface Commit {
  /** The version at which each stream, read or written, must still be. */
  expected: Map<string, number>;
  events: NewEvent[];
  rows: { table: string; row: Row }[];
  erased: string[];
  cursor?: CursorMove;
  unhurried?: boolean;
}

/** Someone else got there first. Load again and decide again. */
export class Conflict extends Error {}

/** A unique index refused a row. Unlike a lost race, this may happen on every attempt. */
export class Duplicate extends Conflict {}
