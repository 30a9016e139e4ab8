import { briefOf, isoTime, PUBLIC_REVIEW_EVENTS, publicName } from '@countersign/contracts';
import type { PublicReviewEvent, Recorded } from '@countersign/contracts';

/** One message of an event stream. It holds no content: a client reads the review for that. */
export interface Frame {
  /** A position in the log. */
  id: number;
  data: { type: string } & Record<string, unknown>;
}

/** The inbox also hears that these have changed, answers inside their undo window included. */
const INBOX_KINDS = /^(review|template|project|note|chain|delivery|workflow_run)\./;

function isPublic(recorded: Recorded): recorded is Recorded<PublicReviewEvent> {
  return (PUBLIC_REVIEW_EVENTS as readonly string[]).includes(recorded.event.type);
}

export function frameOf(recorded: Recorded, inInbox: boolean): Frame | undefined {
  const { position: id, projectId, streamId, event } = recorded;
  if (isPublic(recorded)) return { id, data: reviewData(recorded) };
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
