import { projectAggregate } from '@countersign/contracts';
import type { Page } from '@countersign/contracts';
import { EventStore, mapPage } from '@countersign/event-store';
import type { Listed } from '@countersign/event-store';
import { LogTail } from '@countersign/messaging';
import { Injectable } from '@nestjs/common';
import type { Caller } from '../../access/caller.js';
import { LogCache } from '../../caching/log-cache.js';
import { keepSerialized } from '../../http/serialize.js';
import { templateAggregate } from '../../templates/template.js';
import { ReviewPresenter } from './review-presenter.js';
import type { ReviewResource } from './review-presenter.js';
import { ReviewQueries } from './review-queries.js';
import type { ReviewFilter } from './review-queries.js';

const MAX_KEPT_BYTES = 16_000;

/** Lists are polled, and little on a page changes between two polls, so each version of a review is rendered once. */
@Injectable()
export class ReviewPages {
  private readonly rendered: LogCache<ReviewResource>;

  constructor(
    private readonly queries: ReviewQueries,
    private readonly presenter: ReviewPresenter,
    store: EventStore,
    tail: LogTail,
  ) {
    // A waiting review shows its live policy, which one of these two holds.
    this.rendered = new LogCache(store, tail, templateAggregate.kind, projectAggregate.kind);
  }

  async list(caller: Caller, filter: ReviewFilter): Promise<Page<ReviewResource>> {
    return mapPage(await this.queries.list(caller.projectId, filter), (listed) =>
      this.render(caller, listed),
    );
  }

  private render(caller: Caller, { id, version }: Listed): Promise<ReviewResource> {
    const key = `${id}:${version}:${caller.actor.type}`;
    return this.rendered.get(key, async () => {
      const resource = await this.presenter.read(await this.queries.get(caller.projectId, id), caller);
      if (keepSerialized(resource) > MAX_KEPT_BYTES) this.rendered.forget(key);
      return resource;
    }) as Promise<ReviewResource>;
  }
}
