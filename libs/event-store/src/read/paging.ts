import { LIMITS } from '@countersign/contracts';
import type { Identified, Page, PageQuery } from '@countersign/contracts';
import { sql } from 'kysely';
import type { Kysely, RawBuilder, SelectQueryBuilder } from 'kysely';
import type { Snapshot, ViewRow } from './views.js';

type Filtered<S extends Identified> = SelectQueryBuilder<{ view: ViewRow<S> }, 'view', object>;

export interface Listed {
  id: string;
  version: number;
}

export type Total = Pick<Page<never>, 'total' | 'total_capped'>;

/** One page of a filtered view, newest first: ids are ordered by time. */
export function pageOf<S extends Identified, DB, TB extends keyof DB>(
  filtered: SelectQueryBuilder<DB, TB, object>,
  query: PageQuery,
): Promise<Page<Snapshot<S>>> {
  return selectPage<Listed & Snapshot<S>>(
    filtered as unknown as Filtered<Identified>,
    ['id', 'version', 'state'],
    query,
  );
}

/** The same page without the states. Pass `count` when there is a cheaper way to the total than counting rows. */
export function listingOf<DB, TB extends keyof DB>(
  filtered: SelectQueryBuilder<DB, TB, object>,
  query: PageQuery,
  count?: Promise<Total>,
): Promise<Page<Listed>> {
  return selectPage<Listed>(filtered as unknown as Filtered<Identified>, ['id', 'version'], query, count);
}

/**
 * A limit that the planner cannot see, so that it prefers an index that is already in order. Until statistics
 * catch up with a burst, it expects fewer rows than the limit, and would read and sort them all.
 */
export function inIndexOrder(limit: number): RawBuilder<number> {
  return sql`(select ${limit}::integer)`;
}

async function selectPage<T extends Listed>(
  view: Filtered<Identified>,
  columns: ('id' | 'version' | 'state')[],
  { limit, offset, cursor }: PageQuery,
  count?: Promise<Total>,
): Promise<Page<T>> {
  const rest = cursor ? view.where('id', '<', cursor) : view;
  const [rows, total] = await Promise.all([
    rest
      .select(columns)
      .orderBy('id', 'desc')
      .limit(inIndexOrder(limit + 1))
      .offset(offset)
      .execute(),
    count ?? countUpToLimit(view),
  ]);
  const items = rows.slice(0, limit) as unknown as T[];
  const hasMore = rows.length > limit;
  return {
    object: 'list',
    items,
    has_more: hasMore,
    next_cursor: (hasMore && items.at(-1)?.id) || null,
    ...total,
  };
}

async function countUpToLimit<S extends Identified>(view: Filtered<S>): Promise<Total> {
  const some = view.select(sql`1`.as('one')).limit(LIMITS.total + 1);
  const counting = view
    .clearWhere()
    .select(sql<number>`(select count(*) from ${some} some_rows)`.as('total'));
  return capped((await counting.limit(1).executeTakeFirst())?.total);
}

/** `rows` is a subquery that gives at most one row more than the limit on totals. */
export async function cappedTotal<DB>(db: Kysely<DB>, rows: RawBuilder<unknown>): Promise<Total> {
  const counted = await sql<{ total: number }>`select count(*) as total from ${rows} some_rows`.execute(db);
  return capped(counted.rows[0]?.total);
}

function capped(total = 0): Total {
  return { total: Math.min(total, LIMITS.total), total_capped: total > LIMITS.total };
}

export async function mapPage<A, B>(page: Page<A>, present: (item: A) => B | Promise<B>): Promise<Page<B>> {
  return { ...page, items: await Promise.all(page.items.map((item) => Promise.resolve(present(item)))) };
}

/** The lowest id that can be made at this time, so that a time filter is a range of the primary key. */
export function firstIdAt(milliseconds: number): string {
  const hex = milliseconds.toString(16).padStart(12, '0');
  return `${hex.slice(0, 8)}-${hex.slice(8)}-0000-0000-000000000000`;
}

/** Keeps the rows created in a span of time, both ends included. */
export function createdBetween<Q>(filtered: Q, { from, to }: { from?: string; to?: string }): Q {
  let view = filtered as Filtered<Identified>;
  if (from) view = view.where('id', '>=', firstIdAt(Date.parse(from)));
  if (to) view = view.where('id', '<', firstIdAt(Date.parse(to) + 1));
  return view as Q;
}
