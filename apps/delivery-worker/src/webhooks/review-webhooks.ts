import {
  briefOf,
  callbackV1Data,
  contentOwner,
  found,
  projectAggregate,
  PUBLIC_REVIEW_EVENTS,
} from '@countersign/contracts';
import type { PublicReviewEvent, Recorded } from '@countersign/contracts';
import { EventStore } from '@countersign/event-store';
import type { Unit } from '@countersign/event-store';
import { ReactsTo } from '@countersign/messaging';
import { Controller } from '@nestjs/common';
import { Announcer } from './announcer.js';
import { reviewAnnouncements } from './review-bodies.js';

@Controller()
export class ReviewWebhooks {
  constructor(
    private readonly store: EventStore,
    private readonly announcer: Announcer,
  ) {}

  @ReactsTo<PublicReviewEvent>(PUBLIC_REVIEW_EVENTS, { independent: true })
  async announce(recorded: Recorded<PublicReviewEvent>, unit: Unit): Promise<void> {
    const { event, projectId, streamId: reviewId, at, position } = recorded;
    const project = found(await this.store.views.state(projectAggregate, projectId, projectId), 'project');
    const review = briefOf(recorded);
    if (!review.callback && project.subscriptions.length === 0) return;
    const runId = review.seat?.runId;
    const owner = contentOwner(reviewId, review);
    const subject = {
      reviewId,
      runId,
      owner,
      at,
      order: runId === undefined ? undefined : { name: runId, position },
    };

    const callback = review.dialect === 'api' ? review.callback : undefined;
    for (const announcement of reviewAnnouncements(recorded, unit.read)) {
      await this.announcer.announce(unit, project, { ...subject, callback }, announcement);
    }

    if (
      review.dialect !== 'v1' ||
      review.seat ||
      (event.type !== 'review.decided' && event.type !== 'review.closed')
    )
      return;
    const ending =
      event.type === 'review.decided'
        ? { decision: event.decision, policy: event.decision.policy }
        : { policy: event.policy };
    await this.announcer.answerV1(
      unit,
      project,
      { ...subject, callback: review.callback },
      'decision' in ending,
      () => callbackV1Data({ reviewId, projectSlug: project.slug, review, ...ending }, unit.read),
    );
  }
}
