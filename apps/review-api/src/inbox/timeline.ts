import { actorLabel, isoTime, readMembers } from '@countersign/contracts';
import type {
  ContentReader,
  Decision,
  Members,
  Recorded,
  ReviewEvent,
  TimelineEntry,
} from '@countersign/contracts';

const FIXED: Partial<Record<ReviewEvent['type'], string>> = {
  'review.opened': 'asked for this review',
  'review.answer_undone': 'undid their decision',
  'review.changes_requested': 'asked for changes',
  'review.change_request_withdrawn': 'withdrew the request for changes',
  'review.claimed': 'claimed it',
  'review.released': 'released the claim',
  'review.link_issued': 'shared it with an outside signer',
  'review.link_closed': 'closed the signer’s link',
  'review.redeemed': 'redeemed the approval',
  'review.veto_delivery_failed': 'could not tell the agent of the veto',
  'review.erased': 'erased its content',
};

const CLOSINGS = {
  timeout: 'closed it at its deadline',
  cancelled: 'cancelled it',
  superseded: 'replaced it with a newer request',
};

function decided({ outcome, edited, action, claimedReviewer }: Decision): string {
  const verb = outcome === 'max_iterations_reached' ? 'closed it after its last round of changes' : outcome;
  const custom = action && !['approve', 'reject'].includes(action.id) && `as “${action.label}”`;
  return [verb, edited && 'with edits', custom, claimedReviewer && `for ${claimedReviewer} (unverified)`]
    .filter(Boolean)
    .join(' ');
}

function wording(event: ReviewEvent, previous: ReviewEvent | undefined): string | undefined {
  switch (event.type) {
    case 'review.answered':
      return decided(event.decision);
    case 'review.decided':
      return previous?.type === 'review.answered' ? undefined : decided(event.decision);
    case 'review.closed':
      return CLOSINGS[event.reason];
    case 'review.resubmitted':
      return `sent version ${event.review.version}`;
    case 'review.action_taken':
      return `chose “${event.action.label}”`;
    case 'review.assigned':
      return event.assignee ? `assigned it to ${event.assignee}` : 'unassigned it';
    case 'review.returned':
      return event.reason === 'declined' ? 'declined to decide' : 'handed it back with questions';
    case 'review.run_ended':
      return `ended the chain as ${event.result.status}`;
    case 'review.callback.replayed':
      return event.mode === 'retry' ? 'retried a delivery' : 'resent a delivery';
    default:
      return FIXED[event.type];
  }
}

function said(notes: Members): string | null {
  const parts = [...(notes.get('rejection_reasons')?.items ?? []), notes.get('feedback'), notes.get('text')];
  return (
    parts.flatMap((part) => (part?.kind === 'string' ? [part.approximate as string] : [])).join('\n') || null
  );
}

/** A review's history in words, oldest first. */
export function timeline(history: Recorded<ReviewEvent>[], read: ContentReader): Promise<TimelineEntry[]> {
  const entries = history.flatMap(({ position, at, actor, event }, index) => {
    const did = wording(event, history[index - 1]?.event);
    if (!did) return [];
    const decision = 'decision' in event ? event.decision : undefined;
    const notes = readMembers(read, 'notes' in event ? event.notes : decision?.notes);
    return notes.then((members) => ({
      position,
      at: isoTime(at),
      actor: actorLabel(decision?.by ?? actor),
      did,
      said: said(members),
    }));
  });
  return Promise.all(entries);
}
