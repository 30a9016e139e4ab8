import type { Unit } from '@countersign/event-store';
import { storeAnswer } from '../reviews/commands/acting.js';
import type { ReviewContext } from '../reviews/review-context.js';
import { reviewAggregate } from '../reviews/review-view.js';
import type { Review } from '../reviews/rules/review.js';
import { decidedBySystem } from '../reviews/rules/timeline.js';

/** Nobody else can answer an outside signer's step, so without their link it is rejected and the run moves on. */
export async function rejectStep(
  unit: Unit,
  context: ReviewContext,
  review: Review,
  feedback: string | undefined,
): Promise<void> {
  const policy = await context.policyFor(unit, review);
  const decision = { outcome: 'rejected', by: unit.actor, at: unit.now, policy } as const;
  unit.append(reviewAggregate, review, [
    decidedBySystem(review, decision, storeAnswer(unit, review, { feedback })),
  ]);
}
