import type { Action, QueueRow } from '@countersign/contracts';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { api, useCommand } from '../api/index.js';
import { Text } from '../content/text.js';
import { CONFIRM, outcomeOf, sendAnswer, VETO } from '../review/answering.js';
import type { Answered } from '../review/answering.js';
import { hasEdits } from '../review/draft.js';
import { StandingBadge } from '../review/standing.js';
import { Badge, Button, Countdown, Dialog, Field, TextArea, useClock } from '../ui/index.js';

export type Verdict = 'approved' | 'rejected';

const AT_ONCE = 4;

/** `answered` is the review as the last command that worked left it. */
type Result = { answered?: Answered; error?: string };

function decide(
  { id, status, version }: QueueRow,
  verdict: Verdict,
  feedback: string | undefined,
): Promise<Answered> {
  if (verdict === 'approved' && hasEdits(id))
    throw new Error('You have unsent edits on this review. Open it to approve them.');
  // With no id, the server picks the review's own action for this verdict.
  const plain: Action = { id: '', label: '', kind: 'decision', decision_value: verdict };
  return sendAnswer(id, {
    action: status === 'monitoring' ? (verdict === 'approved' ? CONFIRM : VETO) : plain,
    version,
    feedback,
  });
}

function ResultBadge({ answered, error }: Result): ReactNode {
  const outcome = answered && outcomeOf(answered);
  if (outcome) return <StandingBadge standing={outcome} />;
  return error ? <Badge tone="warn">Not decided</Badge> : answered && <Badge>Undone</Badge>;
}

interface BulkDialogProps {
  rows: QueueRow[];
  verdict: Verdict;
  /** Given the reviews that have been decided. */
  onClose: (decided: string[]) => void;
}

/** Each review is its own decision, with its own result. */
export function BulkDialog({ rows, verdict, onClose }: BulkDialogProps): ReactNode {
  const [results, setResults] = useState(new Map<string, Result>());
  const each = useCommand(async ([chosen, run]: [QueueRow[], (row: QueueRow) => Promise<Answered>]) => {
    const left = chosen.values();
    const work = async (): Promise<void> => {
      for (const row of left) {
        const result: Result = await Promise.resolve(row)
          .then(run)
          .then(
            (answered) => ({ answered, error: undefined }),
            ({ message }: Error) => ({ error: message }),
          );
        setResults((known) => new Map(known).set(row.id, { ...known.get(row.id), ...result }));
      }
    };
    await Promise.all(Array.from({ length: AT_ONCE }, work));
  });
  const answerOf = ({ id }: QueueRow): Answered | undefined => results.get(id)?.answered;
  const decided = rows.filter((row) => answerOf(row)?.decision ?? answerOf(row)?.pending_decision);
  const finalAt = decided
    .flatMap((row) => answerOf(row)?.pending_decision?.final_at ?? [])
    .sort()
    .at(-1);
  const canUndo = useClock((now) => now < Date.parse(finalAt ?? ''));
  const undoAll = (): void =>
    each.mutate([
      decided.filter((row) => answerOf(row)?.pending_decision),
      ({ id }) => api.post(`/reviews/${id}/undo`),
    ]);
  const close = (): void => onClose(decided.map(({ id }) => id));
  const label = `${verdict === 'approved' ? 'Approve' : 'Reject'} ${rows.length} ${rows.length === 1 ? 'review' : 'reviews'}`;
  const submit = {
    label,
    variant: verdict === 'approved' ? 'primary' : 'danger',
    run: (form: FormData) =>
      each.mutate([
        rows,
        (row) => decide(row, verdict, (form.get('feedback') as string | null)?.trim() || undefined),
      ]),
  } as const;
  return (
    <Dialog
      wide
      title={
        each.isIdle ? (
          `${label}?`
        ) : (
          <span role="status">
            {decided.length} of {rows.length} decided
          </span>
        )
      }
      onClose={close}
      submit={each.isIdle ? submit : undefined}
    >
      {each.isIdle && verdict === 'approved' && (
        <p className="muted" tabIndex={-1} data-autofocus>
          Each is approved whole, as it was submitted, including what this list does not show.
        </p>
      )}
      <ul className="plain-list bulk-results" aria-label="Selected reviews" tabIndex={0}>
        {rows.map(({ id, title, excerpt }) => (
          <li key={id} className="row">
            <div className="grow">
              <p className="truncate">
                <Text>{title}</Text>
              </p>
              {results.get(id)?.error ? (
                <p className="field-error">{results.get(id)?.error}</p>
              ) : (
                <p className="truncate muted small">
                  <Text>{excerpt}</Text>
                </p>
              )}
            </div>
            <ResultBadge {...results.get(id)} />
          </li>
        ))}
      </ul>
      {each.isIdle && verdict === 'rejected' && (
        <Field label="Feedback" hint="Each agent receives it. A review’s policy may require it.">
          <TextArea name="feedback" data-autofocus maxLength={100_000} />
        </Field>
      )}
      {!each.isIdle && (
        <footer className="row">
          {canUndo && finalAt && (
            <Button disabled={each.isPending} onClick={undoAll}>
              Undo{' '}
              <span className="muted" aria-hidden>
                <Countdown to={finalAt} />
              </span>
            </Button>
          )}
          <Button variant="primary" autoFocus onClick={close}>
            Done
          </Button>
        </footer>
      )}
    </Dialog>
  );
}
