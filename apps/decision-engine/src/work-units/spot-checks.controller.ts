import { accepted, engineMessages } from '@countersign/contracts';
import type {
  Asked,
  EventOf,
  Recorded,
  ReviewEvent,
  SpotChecksDto,
  SpotChecksResource,
} from '@countersign/contracts';
import { EventStore } from '@countersign/event-store';
import type { Unit } from '@countersign/event-store';
import { Answers, ReactsTo } from '@countersign/messaging';
import { Controller } from '@nestjs/common';
import { loadModelStream, modelAggregate, modelStreamId, UNTAUGHT } from '../learning/model-stream.js';
import { record } from './record.js';
import { endSpotCheck, reportOutcome } from './rules.js';
import { samplingRate } from './sampling.js';
import { WorkUnitQueries } from './work-unit-queries.js';
import { workUnitAggregate } from './work-unit-view.js';

type ReviewEnded = EventOf<ReviewEvent, 'review.decided' | 'review.closed'>;

@Controller()
export class SpotChecksController {
  constructor(
    private readonly store: EventStore,
    private readonly queries: WorkUnitQueries,
  ) {}

  @ReactsTo<ReviewEnded>(['review.decided', 'review.closed'], {
    when: ({ event }) => event.review.origin?.kind === 'spot_check',
  })
  async ended({ event, projectId, streamId: reviewId }: Recorded<ReviewEnded>, unit: Unit): Promise<void> {
    const workUnit = await unit.load(workUnitAggregate, projectId, event.review.origin?.id ?? '');
    if (!workUnit?.spotCheck?.open) return;
    // A check that nobody answered says nothing about the work.
    if (event.type === 'review.closed' || event.decision.by.type === 'system')
      return void unit.append(workUnitAggregate, workUnit, endSpotCheck(workUnit, { withdrawn: false }));
    const truth = event.decision.outcome === 'approved' ? 'yes' : 'no';
    const findings = accepted(reportOutcome(workUnit, { truth, source: 'spot_check', reviewId }));
    await record(unit.as(event.decision.by), workUnit, findings);
  }

  @Answers(engineMessages.spotChecks)
  async get({ projectId }: Asked<object>): Promise<SpotChecksResource> {
    const stream =
      (await this.store.views.state(modelAggregate, projectId, modelStreamId(projectId))) ?? UNTAUGHT;
    return {
      object: 'spot_checks',
      rate: stream.spotChecks.rate,
      max_open: stream.spotChecks.maxOpen,
      current_rate: samplingRate(stream),
      open: await this.queries.openChecks(projectId),
    };
  }

  @Answers(engineMessages.setSpotChecks)
  async set(asked: Asked<SpotChecksDto>): Promise<SpotChecksResource> {
    const { projectId, actor, input } = asked;
    await this.store.transact(actor, async (unit) => {
      const stream = await loadModelStream(unit, projectId);
      const { rate, maxOpen } = stream.spotChecks;
      const policy = { rate: input.rate ?? rate, maxOpen: input.max_open ?? maxOpen };
      if (policy.rate !== rate || policy.maxOpen !== maxOpen)
        unit.append(modelAggregate, stream, [{ type: 'model.spot_checks_set', policy }]);
    });
    return this.get(asked);
  }
}
