import { projectAggregate } from '@countersign/contracts';
import type { DeliveryEvent, EventOf, Recorded } from '@countersign/contracts';
import type { Unit } from '@countersign/event-store';
import { ReactsTo } from '@countersign/messaging';
import { Controller } from '@nestjs/common';
import { reviewAggregate } from '../reviews/review-view.js';
import { brief } from '../reviews/rules/review.js';

type Replayed = EventOf<DeliveryEvent, 'delivery.retried' | 'delivery.resent'>;
type Failed = EventOf<DeliveryEvent, 'delivery.failed'>;

/** What happens to a delivery that its review or its project must record. */
@Controller()
export class DeliveryReactions {
  @ReactsTo<Replayed>(['delivery.retried', 'delivery.resent'], { independent: true })
  async recordReplay({ event, projectId, streamId, actor }: Recorded<Replayed>, unit: Unit): Promise<void> {
    const review = await unit.load(reviewAggregate, projectId, event.topic.reviewId ?? '');
    if (!review) return;
    const replay =
      event.type === 'delivery.resent'
        ? ({ mode: 'resend', deliveryId: event.as, replayOf: streamId } as const)
        : ({ mode: 'retry', deliveryId: streamId } as const);
    unit.as(actor).append(reviewAggregate, review, [{ type: 'review.callback.replayed', ...replay }]);
  }

  @ReactsTo<Failed>('delivery.failed', {
    when: ({ event: { topic } }) => topic.eventType === 'review.vetoed' && !topic.subscriptionId,
  })
  async alertOfLostVeto({ event, projectId, streamId }: Recorded<Failed>, unit: Unit): Promise<void> {
    const review = await unit.load(reviewAggregate, projectId, event.topic.reviewId ?? '');
    if (review)
      unit.append(reviewAggregate, review, [
        { type: 'review.veto_delivery_failed', deliveryId: streamId, review: brief(review) },
      ]);
  }

  @ReactsTo<Failed>('delivery.failed', {
    when: ({ event }) => event.attempt.statusCode === 410 && event.topic.subscriptionId !== undefined,
  })
  async disableGoneSubscription({ event, projectId }: Recorded<Failed>, unit: Unit): Promise<void> {
    const project = await unit.load(projectAggregate, projectId, projectId);
    const gone = project?.subscriptions.find(
      ({ id, enabled }) => enabled && id === event.topic.subscriptionId,
    );
    if (!project || !gone) return;
    const subscription = { ...gone, enabled: false, disabledReason: 'The receiver answered 410 Gone.' };
    unit.append(projectAggregate, project, [{ type: 'project.subscription_saved', subscription }]);
  }
}
