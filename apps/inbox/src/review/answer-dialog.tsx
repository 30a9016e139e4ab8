import type { Action } from '@countersign/contracts';
import type { ReactNode } from 'react';
import { Text } from '../content/text.js';
import { Checkbox, Dialog, Field, Notice, TextArea } from '../ui/index.js';
import { approves, feedbackFor, rejects } from './form.js';
import type { Answer, Form } from './form.js';
import type { Proposal } from './review.js';

interface AnswerDialogProps {
  action: Action;
  proposal: Proposal;
  form: Form;
  busy: boolean;
  error: Error | null;
  onSend: (said: Pick<Answer, 'feedback' | 'rejection_reasons'>) => void;
  onClose: () => void;
}

export function AnswerDialog({
  action,
  proposal,
  form,
  busy,
  error,
  onSend,
  onClose,
}: AnswerDialogProps): ReactNode {
  const { draft, change, changes } = form;
  const need = feedbackFor(action, proposal.policy_snapshot);
  const offered = (rejects(action) && proposal.policy_snapshot.rejection_reasons) || [];
  const reasons = offered.filter((reason) => draft.reasons.includes(reason));
  const feedback = need !== 'off' && draft.feedback.trim() ? draft.feedback : undefined;
  const required = need === 'required' && reasons.length === 0;
  const label = <Text>{action.label}</Text>;
  return (
    <Dialog
      title={<>{label}?</>}
      onClose={onClose}
      error={error}
      submit={{
        label,
        variant: rejects(action) ? 'danger' : 'primary',
        disabled: busy || (required && !feedback),
        run: () => onSend({ feedback, rejection_reasons: reasons.length > 0 ? reasons : undefined }),
      }}
    >
      {proposal.title && (
        <p className="muted truncate">
          <Text>{proposal.title}</Text>
        </p>
      )}
      {offered.length > 0 && (
        <fieldset className="field" aria-label="Reasons">
          {offered.map((reason) => (
            <Checkbox
              key={reason}
              checked={reasons.includes(reason)}
              onChange={({ target }) =>
                change({
                  reasons: target.checked
                    ? [...reasons, reason]
                    : reasons.filter((other) => other !== reason),
                })
              }
            >
              <Text>{reason}</Text>
            </Checkbox>
          ))}
        </fieldset>
      )}
      {need !== 'off' && (
        <Field
          label={action.kind === 'iteration' ? 'What should change?' : 'Feedback'}
          hint={`${required ? (offered.length > 0 ? 'Choose a reason or write one' : 'Required') : 'Optional'}. The agent receives it.`}
        >
          <TextArea
            data-autofocus
            maxLength={100_000}
            value={draft.feedback}
            onChange={({ target }) => change({ feedback: target.value })}
          />
        </Field>
      )}
      {changes.size > 0 && !approves(action) && (
        <Notice tone="warn">Your edits are not sent: only an approval carries them.</Notice>
      )}
    </Dialog>
  );
}
