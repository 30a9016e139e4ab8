import { LIMITS } from '@countersign/contracts';
import { inIndexOrder } from '@countersign/event-store';
import { sql } from 'kysely';
import type { RawBuilder } from 'kysely';
import { Kinds } from '../reviews/queries/kinds.js';
import type { Reviews } from '../reviews/queries/kinds.js';
import { QUEUE_ORDER, templateColumn } from '../reviews/review-view.js';

export interface Tray {
  /** In order, and at least as far as one past `limit`. */
  after(cursor: string | undefined, limit: number): Reviews;
  /** Its reviews, up to one past the limit on totals. */
  some: RawBuilder<unknown>;
}

const ORDER = sql.raw(QUEUE_ORDER);
const MOST = LIMITS.total + 1;

/**
 * Open reviews are indexed by template and then in order, so a page merges the front of each template's queue.
 * `project` is all of a project's reviews, and `counters` picks the templates.
 */
export function openTray(project: Reviews, counters: Reviews, reviews: Reviews): Tray {
  const templates = counters
    .select('template_id')
    .distinct()
    .where(sql<boolean>`reviews > 0`);
  const same = sql.raw<boolean>(`${templateColumn('reviews.')} = ${templateColumn('template.')}`);
  const fronts = (of: Reviews, most: number): RawBuilder<unknown> => {
    const front = of
      .select(['id', 'urgency', 'expires_at'])
      .where(same)
      .orderBy(ORDER)
      .limit(inIndexOrder(most));
    return sql`select id from ${templates} template, lateral ${front} front`;
  };
  return {
    after(cursor, limit) {
      // A review's place in the order never changes, so its id is a cursor even once it has left the tray.
      const place = project.select(['id', 'urgency', 'expires_at']).where('id', '=', cursor ?? '');
      const rest = cursor
        ? reviews.where(sql<boolean>`(${ORDER}) > (select ${ORDER} from ${place} place)`)
        : reviews;
      const first = sql`${fronts(rest, limit + 1)} order by ${ORDER} limit ${limit + 1}`;
      return project.where(sql<boolean>`id = any (array(${first}))`).orderBy(ORDER);
    },
    some: sql`(${fronts(reviews, MOST)} limit ${MOST})`,
  };
}

export function history(project: Reviews, counters: Reviews, reviews: Reviews): Tray {
  const kinds = new Kinds(counters, reviews);
  return {
    after: (cursor, limit) => project.where(kinds.reaching({ cursor, limit })).orderBy('id', 'desc'),
    some: kinds.some(MOST),
  };
}

/** For a filter with an index of its own. */
export function shortHistory(reviews: Reviews): Tray {
  const newest = reviews.orderBy('id', 'desc');
  return {
    after: (cursor) => (cursor ? newest.where('id', '<', cursor) : newest),
    some: sql`${newest.select('id').limit(MOST)}`,
  };
}
