import { CHAIN_ENDINGS, found } from '@countersign/contracts';
import type { ChainEnding, ChainEvent, EventOf, Recorded } from '@countersign/contracts';
import type { Unit } from '@countersign/event-store';
import { ReactsTo } from '@countersign/messaging';
import { Controller } from '@nestjs/common';
import { loadSteps } from '../reviews/commands/run-steps.js';
import { reviewAggregate } from '../reviews/review-view.js';
import { templateAggregate } from '../templates/template.js';
import { RunEffects } from './run-effects.js';
import { seatOpenings } from './step-reviews.js';

type StepRequested = EventOf<ChainEvent, 'chain.step_requested'>;

@Controller()
export class ChainReactions {
  constructor(private readonly effects: RunEffects) {}

  @ReactsTo<StepRequested>('chain.step_requested', { subject: ({ streamId }) => streamId })
  async openStep({ event: { run, turn }, projectId }: Recorded<StepRequested>, unit: Unit): Promise<void> {
    const { templateId, id: stepId } = turn.step;
    const [earlier, template] = await Promise.all([
      loadSteps(unit, projectId, run.id),
      templateId === undefined ? undefined : unit.load(templateAggregate, projectId, templateId),
    ]);
    const first = found(
      earlier.find(({ id }) => id === run.firstReviewId),
      'review',
    );
    if (first.run || first.withdrawn) return;
    // A quorum's spare seats, and whatever a resubmission has overtaken.
    await this.effects.close(unit, earlier, 'superseded', turn.reviewIds[0]);
    if (template && (template.deleted || template.definition.status !== 'active')) {
      const reason = `Step ${stepId} cannot open: its template ${template.definition.slug} is ${template.deleted ? 'deleted' : 'not active'}.`;
      unit.append(reviewAggregate, first, [
        { type: 'review.run_blocked', runId: run.id, turn: turn.turn, code: 'template_unavailable', reason },
      ]);
      return;
    }
    for (const { id, event } of seatOpenings(run, turn, template, unit.now))
      unit.append(reviewAggregate, { projectId, id }, [event]);
  }

  @ReactsTo<ChainEnding>(CHAIN_ENDINGS, { subject: ({ streamId }) => streamId })
  end(recorded: Recorded<ChainEnding>, unit: Unit): Promise<void> {
    return this.effects.end(unit, recorded);
  }
}
