import type {
  DeliveryEvent,
  EventOf,
  QuestionEvent,
  Recorded,
  ReviewEvent,
  WorkflowCallTopic,
  WorkUnitEvent,
} from '@countersign/contracts';
import type { Unit } from '@countersign/event-store';
import { ReactsTo } from '@countersign/messaging';
import { Controller } from '@nestjs/common';
import type { News } from './rules.js';
import { Runs } from './runs.js';

type Evaluated = EventOf<WorkUnitEvent, 'work_unit.evaluated'>;
type DeliveryFailed = EventOf<DeliveryEvent, 'delivery.failed'>;
type ReviewEnded = EventOf<ReviewEvent, 'review.decided' | 'review.closed'>;

/** Turns other services' events into news for the run that they concern. */
@Controller()
export class RunReactions {
  constructor(private readonly runs: Runs) {}

  @ReactsTo<Evaluated>('work_unit.evaluated', { subject: ({ event }) => event.runId })
  evaluated({ event, projectId, streamId: workUnitId }: Recorded<Evaluated>, unit: Unit): Promise<void> {
    const { decision, verdict, confidence, reviews: answers } = event.evaluation;
    const reviews = answers.filter(({ excluded }) => excluded === null).length;
    const result = { decision, verdict, confidence, reviews };
    return this.runs.tell(unit, projectId, event.runId, {
      of: 'evaluated',
      workUnitId,
      answers: answers.length,
      result,
    });
  }

  @ReactsTo<DeliveryFailed>('delivery.failed', {
    when: ({ event }) => event.topic.profile === 'workflow',
    subject: ({ event }) => event.topic.runId ?? '',
  })
  callFailed({ event: { topic, attempt }, projectId }: Recorded<DeliveryFailed>, unit: Unit): Promise<void> {
    const { runId, round, eventType } = topic as WorkflowCallTopic;
    const service = eventType === 'workflow.invitation' ? 'The review service' : 'The work service';
    const exception =
      attempt.statusCode === undefined
        ? { code: 'call_unanswered', message: `${service} could not be reached: ${attempt.error}` }
        : { code: 'call_refused', message: `${service} replied ${attempt.statusCode} instead of 2xx.` };
    return this.runs.tell(unit, projectId, runId, { of: 'call_failed', round, exception });
  }

  @ReactsTo<ReviewEnded>(['review.decided', 'review.closed'], {
    when: ({ event }) => event.review.origin?.kind === 'workflow_step',
    subject: ({ event }) => event.review.origin?.id ?? '',
  })
  reviewEnded({ event, projectId, streamId }: Recorded<ReviewEnded>, unit: Unit): Promise<void> {
    return this.runs.tell(unit, projectId, event.review.origin?.id ?? '', newsOfReview(event, streamId));
  }

  @ReactsTo<QuestionEvent>('question.refused')
  notAsked(
    { event: { runId, exception }, projectId, streamId: reviewId }: Recorded<QuestionEvent>,
    unit: Unit,
  ): Promise<void> {
    return this.runs.tell(unit, projectId, runId, {
      of: 'unanswered',
      reviewId,
      outcome: 'failure',
      exception,
    });
  }
}

function newsOfReview(event: ReviewEnded, reviewId: string): News {
  if (event.type === 'review.decided') {
    const { outcome, by } = event.decision;
    return {
      of: 'decided',
      reviewId,
      answer: outcome === 'approved' ? 'yes' : 'no',
      byTimeout: by.type === 'system',
    };
  }
  const expired = event.reason === 'timeout';
  const exception = expired
    ? { code: 'deadline_passed', message: 'Nobody decided the review before its deadline.' }
    : { code: 'review_cancelled', message: 'The review was cancelled.' };
  return { of: 'unanswered', reviewId, outcome: expired ? 'timeout' : 'failure', exception };
}
