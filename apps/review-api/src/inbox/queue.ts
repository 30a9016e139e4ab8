import { LIMITS } from '@countersign/contracts';
import type { QueuePage, QueueQuery } from '@countersign/contracts';
import { EventStore, isId } from '@countersign/event-store';
import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import type { Kysely, SelectQueryBuilder } from 'kysely';
import type { Caller } from '../access/caller.js';
import { QUEUE_ORDER, urgencyOf } from '../reviews/review-view.js';
import type { ReviewRow } from '../reviews/review-view.js';
import { assigneeNames } from '../reviews/rules/standing.js';
import { TemplateCatalog } from '../templates/template-catalog.js';
import { QueueRows } from './queue-rows.js';
import { searchPattern } from './search-pattern.js';

type Reviews = SelectQueryBuilder<{ reviews: ReviewRow }, 'reviews', object>;
type Found = { ids: string[]; next: string | null };

// Content has no index, which would slow every write and outlive erasure. A search reads it in queue order,
// a slice at a time, and hands back a cursor when its time is up.
const SEARCH_SLICE = 500;
const SEARCH_MS = 250;

/** Open reviews by priority, then deadline, then age; ended ones newest first. */
@Injectable()
export class Queue {
  private readonly db: Kysely<{ reviews: ReviewRow }>;

  constructor(
    store: EventStore,
    private readonly catalog: TemplateCatalog,
    private readonly rows: QueueRows,
  ) {
    this.db = store.database.tables();
  }

  async page(caller: Caller, query: QueueQuery): Promise<QueuePage> {
    const search = query.search?.trim();
    const [filtered, after] = [await this.filtered(caller, query), this.ordering(caller, query)];
    const { ids, next } =
      search && isId(search.toLowerCase())
        ? await this.list(this.own(caller).where('id', '=', search), 1)
        : search
          ? await this.search((cursor) => after(filtered, cursor), search, query)
          : await this.list(after(filtered, query.cursor), query.limit);
    const total = search || query.cursor ? null : next ? await this.count(after(filtered)) : ids.length;
    return {
      items: await Promise.all(ids.map((id) => this.rows.present(caller, id))),
      next_cursor: next,
      total: total && Math.min(total, LIMITS.total),
      total_capped: (total ?? 0) > LIMITS.total,
    };
  }

  private own({ projectId }: Caller): Reviews {
    return this.db.selectFrom('reviews').where('project_id', '=', projectId);
  }

  private async filtered(
    caller: Caller,
    { tray, who, priority, template, outcome }: QueueQuery,
  ): Promise<Reviews> {
    let reviews = this.own(caller).where(
      'tray',
      tray === 'history' ? 'is' : '=',
      tray === 'history' ? null : tray,
    );
    if (who === 'mine') reviews = reviews.where('holder', 'in', assigneeNames(caller));
    if (who === 'unassigned') reviews = reviews.where('holder', 'is', null);
    if (priority) reviews = reviews.where('urgency', '=', urgencyOf(priority));
    if (outcome)
      reviews =
        outcome === 'expired'
          ? reviews.where('status', '=', outcome)
          : reviews.where('decision', '=', outcome);
    if (!template) return reviews;
    return reviews.where(
      'template_id',
      '=',
      (await this.catalog.find(caller.projectId, template))?.state.id ?? null,
    );
  }

  /** A review's place in the order never changes, so its id is a cursor even once it has left the tray. */
  private ordering(caller: Caller, { tray }: QueueQuery): (reviews: Reviews, cursor?: string) => Reviews {
    const order = sql.raw(QUEUE_ORDER);
    return (reviews, cursor) => {
      if (tray === 'history')
        return (cursor ? reviews.where('id', '<', cursor) : reviews).orderBy('id', 'desc');
      const place = sql`(select ${order} from reviews where (project_id, id) = (${caller.projectId}, ${cursor}))`;
      return (cursor ? reviews.where(sql<boolean>`(${order}) > ${place}`) : reviews).orderBy(order);
    };
  }

  private async list(reviews: Reviews, limit: number): Promise<Found> {
    const ids = (
      await reviews
        .select('id')
        .limit(limit + 1)
        .execute()
    ).map(({ id }) => id);
    return { ids: ids.slice(0, limit), next: ids.length > limit ? (ids[limit - 1] as string) : null };
  }

  private async count(reviews: Reviews): Promise<number> {
    const some = reviews
      .select('id')
      .limit(LIMITS.total + 1)
      .as('some');
    const counting = this.db.selectFrom(some).select(sql<number>`count(*)`.as('total'));
    return (await counting.executeTakeFirstOrThrow()).total;
  }

  private async search(
    after: (cursor?: string) => Reviews,
    words: string,
    { cursor, limit }: QueueQuery,
  ): Promise<Found> {
    const tests = words.split(/\s+/).map((word) => sql`bool_or(body ~* ${searchPattern(word)})`);
    const matches = sql<boolean>`(select ${sql.join(tests, sql` and `)} from contents where owner = coalesce(run_id, id))`;
    const ids: string[] = [];
    for (const started = performance.now(); ;) {
      const slice = await after(cursor)
        .select(['id', matches.as('matches')])
        .limit(SEARCH_SLICE)
        .execute();
      for (const { id, matches } of slice) {
        if (matches && ids.push(id) === limit) return { ids, next: id };
      }
      cursor = slice[SEARCH_SLICE - 1]?.id;
      if (!cursor || performance.now() - started > SEARCH_MS) return { ids, next: cursor ?? null };
    }
  }
}
