import { actorLabel, EMPTY_OBJECT, found, isoTime, readMembers } from '@countersign/contracts';
import type { QueueRow, Refused } from '@countersign/contracts';
import { EventStore } from '@countersign/event-store';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { lacking } from '../access/caller.js';
import type { Caller } from '../access/caller.js';
import { ReviewContext } from '../reviews/review-context.js';
import { reviewAggregate } from '../reviews/review-view.js';
import { payloadOf, statusOf } from '../reviews/rules/review.js';
import type { Review } from '../reviews/rules/review.js';
import { unlessEntitled } from '../reviews/rules/standing.js';
import { TemplateCatalog } from '../templates/template-catalog.js';
import { headline } from './headline.js';
import type { Headline } from './headline.js';

const ERASED: Headline = { title: 'Erased review', excerpt: '' };

/** Why this person may not answer, whatever the answer. */
export function barring(review: Review, caller: Caller, now: number): Refused | undefined {
  return lacking(caller, 'reviews:decide') ?? unlessEntitled(review, { ...caller, now });
}

@Injectable()
export class QueueRows {
  // Each open inbox reads its page again at every change, and a payload may be a megabyte.
  private readonly headlines = new LRUCache<string, Headline, Review>({
    max: 5000,
    ttl: 600_000,
    ignoreFetchAbort: true,
    fetchMethod: (_key, _stale, { context }) => this.readHeadline(context),
  });

  constructor(
    private readonly store: EventStore,
    private readonly context: ReviewContext,
    private readonly catalog: TemplateCatalog,
  ) {}

  async present(caller: Caller, id: string): Promise<QueueRow> {
    const review = found(await this.store.views.state(reviewAggregate, caller.projectId, id), 'review');
    const { header, stage, claimedBy } = review;
    return {
      id,
      version: review.version,
      ...(await this.describe(review)),
      priority: header.priority,
      status: statusOf(review),
      decision: 'decision' in stage ? stage.decision.outcome : null,
      closed_reason: stage.is === 'closed' ? stage.reason : null,
      holder: claimedBy ? actorLabel(claimedBy) : (review.assignee ?? null),
      step: header.seat
        ? { run_id: header.seat.runId, number: header.seat.number, total: header.seat.total }
        : null,
      can_decide: stage.is === 'open' && !barring(review, caller, this.store.clock.now()),
      expires_at: isoTime(header.timeout?.at),
      created_at: isoTime(review.createdAt),
    };
  }

  async describe(review: Review): Promise<Headline & Pick<QueueRow, 'template'>> {
    const { header, projectId, erased } = review;
    const [{ title, excerpt }, template] = await Promise.all([
      erased ? ERASED : this.headlines.forceFetch(`${review.id}:${review.version}`, { context: review }),
      header.template && this.catalog.byId(projectId, header.template.id),
    ]);
    const name = template?.definition.name ?? header.template?.slug ?? null;
    return { title: title || (name ?? 'Untitled review'), excerpt, template: name };
  }

  private async readHeadline(review: Review): Promise<Headline> {
    const { read } = this.store.vault;
    const [payload = EMPTY_OBJECT, request] = await Promise.all([
      read(payloadOf(review)),
      readMembers(read, review.header.request),
    ]);
    return headline(request, payload.members, (await this.context.fields(review, payload, read)).fields);
  }
}
