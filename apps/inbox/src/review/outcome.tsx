import { Hourglass } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { api, useCommand } from '../api/index.js';
import { Text } from '../content/text.js';
import { useSession } from '../session/session.js';
import { Button, Notice, RelativeTime } from '../ui/index.js';
import { outcomeOf, UndoButton } from './answering.js';
import type { Review } from './review.js';
import { looksOf, nameOf } from './standing.js';

const CLOSINGS = {
  timeout: 'Nobody decided before the deadline, so this review has expired.',
  cancelled: 'This review was withdrawn, and needs no answer.',
  superseded: 'A newer request has replaced this one.',
};

/** How a review ended. `interrupted` means that it happened while it was being read. */
export function Outcome({
  review,
  interrupted,
  hadEdits,
}: {
  review: Review;
  interrupted: boolean;
  hadEdits: boolean;
}): ReactNode {
  const { id, pending_decision: pending, decided_at, superseded_by } = review;
  const { person } = useSession();
  const outcome = outcomeOf(review);
  const role = interrupted ? 'alert' : undefined;
  if (!outcome) {
    return (
      <Notice role={role}>
        {CLOSINGS[review.closed_reason ?? 'timeout']}{' '}
        {superseded_by && <Link href={`/reviews/${superseded_by}`}>Open the newer one</Link>}
      </Notice>
    );
  }
  const by = pending?.decided_by ?? review.decided_by ?? '';
  const mine = pending
    ? pending.decided_by_actor.id === person.id
    : by === person.email && review.decided_by_verified;
  const { label, tone } = looksOf(outcome);
  return (
    <Notice
      tone={tone}
      role={role}
      action={pending && mine && <UndoButton id={id} until={pending.final_at} />}
    >
      <strong>{label}</strong>
      {review.edited_payload && ' with edits'} by {mine ? 'you' : <Text>{nameOf(by)}</Text>}
      {review.decided_by_verified === false && ' (unverified)'}
      {decided_at && (
        <>
          {' '}
          <RelativeTime at={decided_at} />
        </>
      )}
      .{pending && ' The agent hears nothing until the undo window ends.'}
      {!mine &&
        (hadEdits
          ? ' They decided first, so your edits were not sent.'
          : interrupted && ' They decided first.')}
      {!pending && review.chain_status === 'active' && ' The chain goes on, and the agent may not act yet.'}
    </Notice>
  );
}

export function AwaitingChanges({ review }: { review: Review }): ReactNode {
  const withdraw = useCommand(() => api.post(`/reviews/${review.id}/cancel-request`));
  return (
    <Notice
      icon={Hourglass}
      role="status"
      action={
        !review.barred && (
          <Button compact onClick={() => withdraw.mutate()}>
            Withdraw the request
          </Button>
        )
      }
    >
      The agent has been asked for changes. This review comes back when it answers.
    </Notice>
  );
}
