import {
  asOfMessage,
  AsOfQuery,
  AuditQuery,
  found,
  isoTime,
  kindOf,
  RefusalError,
  refuse,
} from '@countersign/contracts';
import type { Page } from '@countersign/contracts';
import { EventStore, isId } from '@countersign/event-store';
import { ServiceClient } from '@countersign/messaging';
import { Controller, Get, Param } from '@nestjs/common';
import type { Caller } from '../../access/caller.js';
import { Filter, Operation, Who } from '../../http/operation.js';
import { ReviewPresenter } from '../../reviews/queries/review-presenter.js';
import { reviewAggregate } from '../../reviews/review-view.js';
import type { Review } from '../../reviews/rules/review.js';
import { AuditSearch } from './audit-search.js';
import type { AuditEntry } from './audit-search.js';

@Controller('api/v1/audit')
export class SearchController {
  constructor(
    private readonly store: EventStore,
    private readonly search: AuditSearch,
    private readonly services: ServiceClient,
    private readonly presenter: ReviewPresenter,
  ) {}

  @Get()
  @Operation('audit:read', 'List audit events, newest first')
  list(@Who() caller: Caller, @Filter(AuditQuery) query: AuditQuery): Promise<Page<AuditEntry>> {
    return this.search.page({ projectId: caller.projectId, withholdAt: this.withholdAt(caller) }, query);
  }

  @Get('as-of/:id')
  @Operation('audit:read', 'Read a review, or anything else in the log, as it was at a position or a time')
  async asOf(
    @Who() caller: Caller,
    @Param('id') id: string,
    @Filter(AsOfQuery) query: AsOfQuery,
  ): Promise<object> {
    const [first] = isId(id)
      ? await this.store.log.read({ projectId: caller.projectId, streamId: id, limit: 1 })
      : [];
    const created = found(first, 'resource');
    const kind = kindOf(created.event.type);
    const moment = {
      position: query.position,
      at: query.at === undefined ? undefined : Date.parse(query.at),
    };
    const folded = await this.services.ask(asOfMessage(kind), caller, {
      id,
      ...moment,
      withholdAt: this.withholdAt(caller),
    });
    if (!folded) {
      const message = `It did not exist then. It was created at position ${created.position}, at ${isoTime(created.at)}.`;
      throw new RefusalError(refuse('not_found', 'not_yet_created', message));
    }
    const { state, version, position, at } = folded;
    return {
      object: 'audit_state',
      resource_type: kind,
      resource_id: id,
      version,
      position,
      at: isoTime(at),
      state,
      review: kind === reviewAggregate.kind ? await this.presenter.read(state as Review, caller) : undefined,
    };
  }

  /** Only people are in the inbox, so only they see an answer that can still be undone. */
  private withholdAt({ actor }: Caller): number | undefined {
    return actor.type === 'person' ? undefined : this.store.clock.now();
  }
}
