import { found, isoTime, LIMITS, readMembers } from '@countersign/contracts';
import type { ContentRef, Outcome, Page, ReviewEvent, ReviewQuery } from '@countersign/contracts';
import { cappedTotal, createdBetween, EventStore, listingOf } from '@countersign/event-store';
import type { Listed, Total } from '@countersign/event-store';
import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import type { Kysely } from 'kysely';
import { RunEffects } from '../../chains/run-effects.js';
import { TemplateCatalog } from '../../templates/template-catalog.js';
import { NO_TEMPLATE, reviewAggregate, urgencyOf } from '../review-view.js';
import type { ReviewRow } from '../review-view.js';
import type { Review } from '../rules/review.js';
import { Kinds } from './kinds.js';
import type { Reviews } from './kinds.js';

interface Tables {
  reviews: ReviewRow;
}

export type ReviewFilter = ReviewQuery & { edited?: true; decision?: Outcome };

@Injectable()
export class ReviewQueries {
  private readonly db: Kysely<Tables>;

  constructor(
    private readonly store: EventStore,
    private readonly catalog: TemplateCatalog,
    private readonly runs: RunEffects,
  ) {
    this.db = store.database.tables();
  }

  async get(projectId: string, id: string): Promise<Review> {
    const review = found(await this.store.views.state(reviewAggregate, projectId, id), 'review');
    return review.header.seat ? this.runs.upToDate(review) : review;
  }

  /** The review of this request, chain or not, on which changes have been asked for. */
  async awaitingChanges(review: Review): Promise<Review | undefined> {
    const { seat } = review.header;
    if (!seat) return review.stage.is === 'awaiting_changes' ? review : undefined;
    const waiting = this.db
      .selectFrom('reviews')
      .select('state')
      .where('run_id', '=', seat.runId)
      .where('status', '=', 'awaiting_iteration');
    return (await waiting.executeTakeFirst())?.state;
  }

  async list(projectId: string, filter: ReviewFilter): Promise<Page<Listed>> {
    const { template, status, priority, decision, edited, assignee, chain_run_id, from, to } = filter;
    const templateId = template && ((await this.catalog.find(projectId, template))?.state.id ?? NO_TEMPLATE);
    const ofKinds = (query: Reviews): Reviews => {
      if (status) query = query.where('status', 'in', status);
      if (priority) query = query.where('urgency', '=', urgencyOf(priority));
      if (decision) query = query.where('decision', '=', decision);
      if (edited) query = query.where('edited', '=', true);
      return templateId ? query.where('template_id', '=', templateId) : query;
    };
    const own = this.db.selectFrom('reviews').where('project_id', '=', projectId);
    let reviews = createdBetween(own, filter);
    if (assignee) reviews = reviews.where('assignee', '=', assignee.toLowerCase());
    if (chain_run_id) return listingOf(ofKinds(reviews).where('run_id', '=', chain_run_id), filter);

    const counters = ofKinds(
      this.db.selectFrom('review_counts' as 'reviews').where('project_id', '=', projectId),
    );
    const kinds = new Kinds(counters, reviews);
    const count =
      (assignee ?? from ?? to) ? cappedTotal(this.db, kinds.some(LIMITS.total + 1)) : total(counters);
    // One index already has these two lists in order: all of a project's reviews, and those of one status.
    const ordered = !(template ?? assignee ?? priority ?? decision ?? edited) && (status?.length ?? 1) === 1;
    return listingOf(ordered ? ofKinds(reviews) : own.where(kinds.reaching(filter)), filter, count);
  }

  /** Newest first. Each version carries the feedback that asked for the next one. */
  async versions({ id, projectId }: Review): Promise<object[]> {
    const versions: { payload: ContentRef; at: number; notes?: ContentRef }[] = [];
    for (const { event, at } of await this.store.log.read<ReviewEvent>({ projectId, streamId: id })) {
      const latest = versions.at(-1);
      if (event.type === 'review.opened') versions.push({ payload: event.header.suggested, at });
      if (event.type === 'review.resubmitted') versions.push({ payload: event.review.payload, at });
      if (event.type === 'review.changes_requested' && latest) latest.notes = event.notes;
    }
    const { read } = this.store.vault;
    const presented = versions.map(async ({ payload, at, notes }, index) => ({
      id: `${id}.${index + 1}`,
      review_id: id,
      version: index + 1,
      payload: (await read(payload)) ?? null,
      feedback: (await readMembers(read, notes)).get('feedback') ?? null,
      created_at: isoTime(at),
    }));
    return (await Promise.all(presented)).reverse();
  }
}

async function total(counters: Reviews): Promise<Total> {
  const sum = counters.select(sql<number>`coalesce(sum(reviews), 0)::bigint`.as('total'));
  return { ...(await sum.executeTakeFirstOrThrow()), total_capped: false };
}
