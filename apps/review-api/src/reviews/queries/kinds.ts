import type { PageQuery } from '@countersign/contracts';
import { sql } from 'kysely';
import type { RawBuilder, SelectQueryBuilder } from 'kysely';
import { kindColumns } from '../review-view.js';
import type { ReviewRow } from '../review-view.js';

export type Reviews = SelectQueryBuilder<{ reviews: ReviewRow }, 'reviews', object>;

/**
 * Filters that are each common may match next to nothing together, and then any one of their indexes is read to its
 * end. So reviews are indexed by kind, which is one row of `review_counts`, and a list reads a little of each kind
 * that passes its filters. Its cost follows the number of kinds, never the number of reviews.
 */
export class Kinds {
  /** `counters` filters `review_counts`. `reviews` has the project, and the filters that the counters do not know. */
  constructor(
    private readonly counters: Reviews,
    private readonly reviews: Reviews,
  ) {}

  /** A test that keeps the reviews of this page, those that its offset skips, and one more. */
  reaching({ limit, offset = 0, cursor }: Partial<PageQuery> & { limit: number }): RawBuilder<boolean> {
    const most = offset + limit + 1;
    const rest = cursor ? this.reviews.where('id', '<', cursor) : this.reviews;
    const newest = this.each(rest.orderBy('id', 'desc').limit(most));
    return sql`id = any (array(${newest} order by id desc limit ${most}))`;
  }

  /** The ids of at most this many matches, in no order. */
  some(most: number): RawBuilder<unknown> {
    return sql`(${this.each(this.reviews.orderBy('id', 'desc').limit(most))} limit ${most})`;
  }

  private each(reviews: Reviews): RawBuilder<unknown> {
    const kinds = this.counters.selectAll().where(sql<boolean>`reviews > 0`);
    const same = sql.raw<boolean>(`(${kindColumns('reviews.')}) = (${kindColumns('kind.')})`);
    return sql`select id from ${kinds} kind, lateral ${reviews.select('id').where(same)} found`;
  }
}
