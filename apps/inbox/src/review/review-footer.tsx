import { Lock, Timer } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { useCommand } from '../api/index.js';
import { Text } from '../content/text.js';
import { Countdown, Notice, toast } from '../ui/index.js';
import { announce, offeredActions, sendAnswer } from './answering.js';
import { DecisionBar, restAfterAnswer } from './decision-bar.js';
import { PolicyChanged, Resubmitted } from './form-notices.js';
import type { Answer, Form } from './form.js';
import { AwaitingChanges, Outcome } from './outcome.js';
import { isUndecided } from './review.js';
import type { Review } from './review.js';

interface ReviewFooterProps {
  review: Review;
  form: Form;
  barred: string | null;
  onAnswered: () => void;
}

/** The buttons, or else why there are none. It never scrolls away, so a change is seen at once. */
export function ReviewFooter({ review, form, barred, onAnswered }: ReviewFooterProps): ReactNode {
  const { id, status, expires_at } = review;
  const [, navigate] = useLocation();
  const [wasUndecided] = useState(isUndecided(review));
  const command = useCommand((answer: Answer) => sendAnswer(id, answer), {
    inlineError: true,
    onSuccess: (answered, { action }) => {
      if (action.kind === 'side_effect')
        return void toast(
          <>
            Sent “<Text>{action.label}</Text>”
          </>,
        );
      const { search } = location;
      restAfterAnswer();
      announce(answered, review.title ?? '', () => navigate(`/reviews/${id}${search}`));
    },
  });
  // Unlike the callback above, this one is dropped if the reviewer has already moved on.
  const answer = (given: Answer, done: () => void): void =>
    command.mutate(given, {
      onSuccess: () => {
        done();
        if (given.action.kind === 'side_effect') form.change({ feedback: '' });
        else onAnswered();
      },
    });

  if (!isUndecided(review))
    return <Outcome review={review} interrupted={wasUndecided} hadEdits={form.draft.edits.length > 0} />;
  if (form.outdated) return <Resubmitted proposal={review} form={form} />;
  const actions = offeredActions(review);
  // A veto takes no reasons from the policy's list, and is never held up for feedback.
  const proposal: Review =
    status === 'monitoring'
      ? {
          ...review,
          policy_snapshot: { ...review.policy_snapshot, feedback_mode: 'optional', rejection_reasons: [] },
        }
      : review;
  return (
    <>
      <PolicyChanged proposal={review} form={form} />
      {status === 'awaiting_iteration' && <AwaitingChanges review={review} />}
      {status === 'monitoring' && expires_at && (
        <Notice tone="warn" icon={Timer}>
          The agent has already acted. Unless someone vetoes it, this is confirmed in{' '}
          <strong>
            <Countdown to={expires_at} />
          </strong>
          .
        </Notice>
      )}
      {barred ? (
        <Notice icon={Lock} role="status">
          <Text>{barred}</Text>
        </Notice>
      ) : (
        actions.length > 0 && <DecisionBar {...{ proposal, actions, form, command }} onAnswer={answer} />
      )}
    </>
  );
}
