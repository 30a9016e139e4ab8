import { LIMITS } from '../limits.js';
import { Optional } from '../validation/fields.js';
import { integer, line, oneOf, uuid } from '../validation/rules.js';
import type { ClosedReason } from './review-events.js';
import { OUTCOMES, PRIORITIES } from './review-terms.js';
import type { Outcome, Priority, ReviewStatus } from './review-terms.js';

export const TRAYS = ['todo', 'waiting', 'history'] as const;
export type Tray = (typeof TRAYS)[number];

export class QueueQuery {
  @Optional(oneOf(TRAYS), '`waiting` is for an agent, a signer or the end of an undo window.') tray: Tray =
    'todo';
  @Optional(oneOf(['mine', 'unassigned'])) who?: 'mine' | 'unassigned';
  @Optional(oneOf(PRIORITIES)) priority?: Priority;
  @Optional(line(), 'A slug or an id.') template?: string;
  @Optional(oneOf([...OUTCOMES, 'expired'])) outcome?: Outcome | 'expired';
  @Optional(line(), 'A review’s id, or words that its content must all hold.') search?: string;
  @Optional(integer(1, LIMITS.pageSize)) limit: number = 50;
  @Optional(uuid, 'The `next_cursor` of the previous page.') cursor?: string;
}

/** One line of the queue. */
export interface QueueRow {
  id: string;
  version: number;
  title: string;
  excerpt: string;
  template: string | null;
  priority: Priority;
  status: ReviewStatus;
  /** Also inside its undo window. */
  decision: Outcome | null;
  closed_reason: ClosedReason | null;
  /** Who has claimed it, or else its assignee. */
  holder: string | null;
  step: { run_id: string; number: number; total: number } | null;
  can_decide: boolean;
  expires_at: string | null;
  created_at: string;
}

/** A search may give a short or empty page that still has a `next_cursor`. */
export interface QueuePage {
  items: QueueRow[];
  next_cursor: string | null;
  /** On the first page, except in a search. */
  total: number | null;
  total_capped: boolean;
}

export interface TimelineEntry {
  position: number;
  at: string;
  actor: string;
  /** Follows the actor's name: `approved with edits`. */
  did: string;
  /** Their feedback, reasons or questions. */
  said: string | null;
}
