import type { Action, Outcome } from '@countersign/contracts';
import type { ReactNode } from 'react';
import { api, queryClient, serverNow } from '../api/index.js';
import { Text } from '../content/text.js';
import { Button, Countdown, toast, toastError } from '../ui/index.js';
import { forgetDraft } from './draft.js';
import type { Answer } from './form.js';
import type { Review } from './review.js';
import { looksOf, standingOf } from './standing.js';

export const CONFIRM: Action = {
  id: 'confirm',
  label: 'Confirm',
  kind: 'decision',
  decision_value: 'approved',
};
export const VETO: Action = { id: 'veto', label: 'Veto', kind: 'decision', decision_value: 'rejected' };

export type Answered = Pick<Review, 'id' | 'status' | 'decision' | 'closed_reason' | 'pending_decision'>;

export function offeredActions(review: Review): Action[] {
  const { status, details } = review;
  if (status === 'monitoring') return [CONFIRM, VETO];
  return (
    review.available_actions
      .filter(({ kind }) => status !== 'awaiting_iteration' || kind === 'side_effect')
      .filter(
        ({ enabled_for_status }) =>
          status === 'awaiting_external' || enabled_for_status?.includes(status) !== false,
      )
      // In the `/v1` dialect the policy alone says whether a rejection needs feedback.
      .map((action) => (details && action.id === 'reject' ? { ...action, requires_feedback: false } : action))
  );
}

export function sendAnswer(id: string, { action, ...said }: Answer): Promise<Answered> {
  const path = `/reviews/${id}`;
  if (action === CONFIRM || action === VETO)
    return api.post(`${path}/${action.id}`, { ...said, rejection_reasons: undefined });
  return action.kind === 'decision'
    ? api.post(`${path}/decide`, {
        ...said,
        decision: action.decision_value,
        action_value: action.id || undefined,
      })
    : api.post(`${path}/action`, { ...said, action_id: action.id });
}

export function outcomeOf(answered: Answered): Outcome | null {
  return answered.pending_decision?.decision ?? answered.decision;
}

/** This tab's decisions that can still be taken back, the latest last. */
const undoable = new Map<string, { timer: number; reopen: () => void }>();
let dismissLast: (() => void) | undefined;

export async function undo(id = [...undoable.keys()].at(-1)): Promise<void> {
  if (id === undefined) return void toast('There is no decision to undo.', { tone: 'neutral' });
  const entry = undoable.get(id);
  try {
    await api.post(`/reviews/${id}/undo`);
    undoable.delete(id);
    clearTimeout(entry?.timer);
    dismissLast?.();
    dismissLast = toast('Decision undone');
    entry?.reopen();
  } catch (error) {
    toastError(error as Error);
  }
  await queryClient.invalidateQueries();
}

export function UndoButton({ id, until }: { id: string; until: string }): ReactNode {
  return (
    <Button compact shortcut="Z" onClick={() => void undo(id)}>
      Undo
      {/* Or a screen reader would announce every second. */}
      <span className="muted" aria-hidden>
        <Countdown to={until} />
      </span>
    </Button>
  );
}

/** Says what was done. The draft is kept until the decision is final, so that undoing brings the edits back. */
export function announce(answered: Answered, title: string, reopen: () => void): void {
  const { id, pending_decision: pending } = answered;
  const milliseconds = pending ? Date.parse(pending.final_at) - serverNow() : undefined;
  const finish = (): void => {
    undoable.delete(id);
    forgetDraft(id);
  };
  if (pending) undoable.set(id, { timer: window.setTimeout(finish, milliseconds), reopen });
  else finish();
  const { label } = looksOf(outcomeOf(answered) ?? standingOf(answered));
  const message = (
    <p className="truncate">
      <strong>{label}</strong>{' '}
      <span className="muted">
        <Text>{title}</Text>
      </span>
    </p>
  );
  dismissLast?.();
  dismissLast = toast(message, {
    milliseconds,
    action: pending && <UndoButton id={id} until={pending.final_at} />,
  });
}
