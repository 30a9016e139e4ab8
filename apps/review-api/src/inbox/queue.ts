import { invalidField, RefusalError } from '@countersign/contracts';
import type { QueuePage, QueueQuery } from '@countersign/contracts';
import { cappedTotal, EventStore, isId } from '@countersign/event-store';
import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import type { Kysely } from 'kysely';
import type { Caller } from '../access/caller.js';
import type { Reviews } from '../reviews/queries/kinds.js';
import { NO_TEMPLATE, urgencyOf } from '../reviews/review-view.js';
import type { ReviewRow } from '../reviews/review-view.js';
import { assigneeNames } from '../reviews/rules/standing.js';
import { TemplateCatalog } from '../templates/template-catalog.js';
import { QueueRows } from './queue-rows.js';
import { searchPattern } from './search-pattern.js';
import { history, openTray, shortHistory } from './trays.js';
import type { Tray } from './trays.js';

const ENDED = ['decided', 'expired'] as const;

type Found = { ids: string[]; next: string | null };

// Content has no index, which would slow every write and outlive erasure. A search reads it in queue order,
// a slice at a time, and hands back a cursor when its time is up.
const SEARCH_SLICE = 500;
const SEARCH_MS = 250;
// PostgreSQL keeps 32 compiled patterns. With more, it would compile each again for every review.
const MOST_WORDS = 30;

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
    const tray = await this.tray(caller, query);
    const { ids, next } =
      search && isId(search.toLowerCase())
        ? await this.list(this.own(caller).where('id', '=', search), 1)
        : search
          ? await this.search(tray, search, query)
          : await this.list(tray.after(query.cursor, query.limit), query.limit);
    const few = { total: search || query.cursor ? null : ids.length, total_capped: false };
    return {
      items: await Promise.all(ids.map((id) => this.rows.present(caller, id))),
      next_cursor: next,
      ...(next && few.total !== null ? await cappedTotal(this.db, tray.some) : few),
    };
  }

  private own({ projectId }: Caller, table = 'reviews'): Reviews {
    return this.db.selectFrom(table as 'reviews').where('project_id', '=', projectId);
  }

  private async tray(caller: Caller, { tray, who, priority, template, outcome }: QueueQuery): Promise<Tray> {
    const templateId =
      template && ((await this.catalog.find(caller.projectId, template))?.state.id ?? NO_TEMPLATE);
    const ofPriority = (query: Reviews): Reviews =>
      priority ? query.where('urgency', '=', urgencyOf(priority)) : query;
    const ofOutcome = (query: Reviews): Reviews =>
      outcome ? query.where(outcome === 'expired' ? 'status' : 'decision', '=', outcome) : query;
    const ofKinds = (query: Reviews): Reviews =>
      ofOutcome(ofPriority(templateId ? query.where('template_id', '=', templateId) : query));
    const counters = ofKinds(this.own(caller, 'review_counts'));
    let reviews = this.own(caller);
    if (who === 'mine') reviews = reviews.where('holder', 'in', assigneeNames(caller));
    if (who === 'unassigned') reviews = reviews.where('holder', 'is', null);

    if (tray !== 'history')
      return openTray(
        this.own(caller),
        counters.where('status', 'not in', ENDED),
        ofPriority(reviews).where('tray', '=', tray),
      );
    if (who === 'mine') return shortHistory(ofKinds(reviews).where('tray', 'is', null));
    return history(this.own(caller), counters.where('status', 'in', ENDED), reviews);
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

  private async search(tray: Tray, text: string, { cursor, limit }: QueueQuery): Promise<Found> {
    const words = [...new Set(text.split(/\s+/))];
    if (words.length > MOST_WORDS)
      throw new RefusalError(
        invalidField('search', `search may have at most ${MOST_WORDS} words. Leave some out.`),
      );
    const tests = words.map((word) => sql`bool_or(body ~* ${searchPattern(word)})`);
    const matches = sql<boolean>`(select ${sql.join(tests, sql` and `)} from contents where owner = coalesce(run_id, id))`;
    const ids: string[] = [];
    for (const started = performance.now(); ;) {
      const slice = await tray
        .after(cursor, SEARCH_SLICE)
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
