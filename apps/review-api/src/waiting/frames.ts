import {
  briefOf,
  isoTime,
  PUBLIC_CHAIN_EVENTS,
  PUBLIC_REVIEW_EVENTS,
  publicChainName,
  publicName,
} from '@countersign/contracts';
import type { PublicChainEvent, PublicReviewEvent, Recorded } from '@countersign/contracts';

/** One message of an event stream. It holds no content: a client reads the review for that. */
export interface Frame {
  /** A position in the log. */
  id: number;
  data: { type: string } & Record<string, unknown>;
}

/** The inbox also hears that these have changed, answers inside their undo window included. */
const INBOX_KINDS = /^(review|template|project|note|chain|delivery|workflow_run|work_unit|agent)\./;

function isPublic(recorded: Recorded): recorded is Recorded<PublicReviewEvent> {
  return (PUBLIC_REVIEW_EVENTS as readonly string[]).includes(recorded.event.type);
}

function isPublicChain(recorded: Recorded): recorded is Recorded<PublicChainEvent> {
  return (PUBLIC_CHAIN_EVENTS as readonly string[]).includes(recorded.event.type);
}

export function frameOf(recorded: Recorded, inInbox: boolean): Frame | undefined {
  const { position: id, projectId, streamId, event } = recorded;
  if (isPublic(recorded)) return { id, data: reviewData(recorded) };
  if (isPublicChain(recorded)) return { id, data: chainData(recorded) };
  const kind = inInbox && INBOX_KINDS.exec(event.type)?.[1];
  return kind
    ? { id, data: { type: event.type, [`${kind}_id`]: streamId, project_id: projectId } }
    : undefined;
}

function reviewData(recorded: Recorded<PublicReviewEvent>): Frame['data'] {
  const { event } = recorded;
  const { template, priority, createdAt, seat } = briefOf(recorded);
  return {
    type: publicName(event),
    review_id: recorded.streamId,
    project_id: recorded.projectId,
    template_slug: template?.slug ?? null,
    priority,
    created_at: isoTime(createdAt),
    authorized: event.type === 'review.decided' && event.decision.outcome === 'approved' && !seat,
    chain_run_id: seat?.runId,
    ...(event.type === 'review.decided' && {
      decision: event.decision.outcome,
      decided_at: isoTime(event.decision.at),
    }),
    ...(event.type === 'review.closed' && { closed_reason: event.reason }),
    ...(event.type === 'review.veto_delivery_failed' && { delivery_id: event.deliveryId }),
  };
}

/** `review_id` is the run's first review, which is the one that its creator holds. */
function chainData({ event, projectId }: Recorded<PublicChainEvent>): Frame['data'] {
  const { id, firstReviewId, header, createdAt } = event.run;
  return {
    type: publicChainName(event),
    review_id: firstReviewId,
    project_id: projectId,
    template_slug: header.template?.slug ?? null,
    priority: header.priority,
    created_at: isoTime(createdAt),
    authorized: event.type === 'chain.completed',
    chain_run_id: id,
  };
}
