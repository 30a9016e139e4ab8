import { setTimeout as delay } from 'node:timers/promises';
import { evolveRun, found, openStep } from '@countersign/contracts';
import type { ChainEvent, ChainRun, EventOf, ReviewEvent } from '@countersign/contracts';
import { EventStore, isId } from '@countersign/event-store';
import { Injectable } from '@nestjs/common';
import { stepIds } from '../reviews/commands/run-steps.js';
import { reviewAggregate } from '../reviews/review-view.js';
import { hasEnded } from '../reviews/rules/review.js';

const CATCH_UP_WAITS_MS = [5, 10, 20, 40, 80, 160, 320, 640];

/** Folds a run from its events, so reading one needs neither the broker nor the orchestrator. */
@Injectable()
export class RunReader {
  constructor(private readonly store: EventStore) {}

  /** Gives the orchestrator a moment to act on what the caller has just done. */
  async settled(projectId: string, id: string): Promise<ChainRun> {
    let run = await this.read(projectId, id);
    for (const milliseconds of CATCH_UP_WAITS_MS) {
      if (!(await this.isBehind(run))) break;
      await delay(milliseconds);
      run = await this.read(projectId, id);
    }
    return run;
  }

  async read(projectId: string, id: string): Promise<ChainRun> {
    const events = isId(id) ? await this.store.log.read<ChainEvent>({ projectId, streamId: id }) : [];
    if (events[0]?.event.type !== 'chain.started')
      return found(isId(id) ? await this.requested(projectId, id) : undefined, 'chain_run');
    return events.reduce<ChainRun | undefined>(
      (run, recorded) => evolveRun(run, recorded.event, recorded),
      undefined,
    ) as ChainRun;
  }

  /** A run that the orchestrator has yet to start. */
  private async requested(projectId: string, id: string): Promise<ChainRun | undefined> {
    const [streamId] = await stepIds(this.store, projectId, id);
    if (!streamId) return undefined;
    const [request] = await this.store.log.read<EventOf<ReviewEvent, 'review.run_requested'>>({
      streamId,
      types: ['review.run_requested'],
    });
    return request && evolveRun(undefined, { ...request.event, type: 'chain.started' }, request);
  }

  private async isBehind(run: ChainRun): Promise<boolean> {
    const step = openStep(run);
    if (run.status !== 'active' || !step) return false;
    if (step.openedAt === undefined) return true;
    const waiting = step.turn.reviewIds.filter((id) => !step.answers.some(({ reviewId }) => reviewId === id));
    const reviews = await Promise.all(
      waiting.map((id) => this.store.views.state(reviewAggregate, run.projectId, id)),
    );
    return reviews.some(
      (review) => review && (hasEnded(review) || (review.resubmitted ?? run.submitted) !== run.submitted),
    );
  }
}
