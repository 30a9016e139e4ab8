import { QueueQuery, readMembers, RefusalError, refuse } from '@countersign/contracts';
import type { QueuePage, ReviewEvent } from '@countersign/contracts';
import { EventStore } from '@countersign/event-store';
import { Controller, Get, Param } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { Filter, Operation, Who } from '../http/operation.js';
import { ReviewPresenter } from '../reviews/queries/review-presenter.js';
import { ReviewQueries } from '../reviews/queries/review-queries.js';
import { barring, QueueRows } from './queue-rows.js';
import { Queue } from './queue.js';
import { timeline } from './timeline.js';

/** These routes show answers that can still be undone, which no agent may act on. */
function peopleOnly({ actor }: Caller): void {
  if (actor.type === 'person') return;
  const message = 'This route is for people signed in to the inbox. With a key, use GET /reviews.';
  throw new RefusalError(refuse('forbidden', 'human_actor_required', message));
}

@Controller('api/v1/inbox')
export class InboxController {
  constructor(
    private readonly store: EventStore,
    private readonly queue: Queue,
    private readonly rows: QueueRows,
    private readonly queries: ReviewQueries,
    private readonly presenter: ReviewPresenter,
  ) {}

  @Get('queue')
  @Operation('reviews:read', 'List or search a tray of the inbox; for people only')
  list(@Who() caller: Caller, @Filter(QueueQuery) query: QueueQuery): Promise<QueuePage> {
    peopleOnly(caller);
    return this.queue.page(caller, query);
  }

  @Get('reviews/:id')
  @Operation('reviews:read', 'Read a review with its timeline; for people only')
  async read(@Who() caller: Caller, @Param('id') id: string): Promise<object> {
    peopleOnly(caller);
    const { log, vault, clock } = this.store;
    const review = await this.queries.get(caller.projectId, id);
    const { stage, header } = review;
    const [resource, { title }, history, unsettled] = await Promise.all([
      this.presenter.read(review, caller),
      this.rows.describe(review),
      log.read<ReviewEvent>({ projectId: caller.projectId, streamId: review.id }),
      readMembers(vault.read, stage.is === 'answered' ? stage.decision.notes : undefined),
    ]);
    return {
      ...resource,
      ...Object.fromEntries(unsettled),
      title: resource.title ?? title,
      barred: barring(review, caller, clock.now())?.refused.message ?? null,
      in_quorum: header.seat?.quorum ?? false,
      timeline: await timeline(history, vault.read),
    };
  }
}
