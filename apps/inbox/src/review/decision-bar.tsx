import type { Action } from '@countersign/contracts';
import type { UseMutationResult } from '@tanstack/react-query';
import { Check, Ellipsis, MessageSquareText } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { Text } from '../content/text.js';
import {
  Button,
  ErrorNotice,
  IconButton,
  Menu,
  MenuItem,
  Store,
  useShortcut,
  useStore,
} from '../ui/index.js';
import { AnswerDialog } from './answer-dialog.js';
import { approves, feedbackFor, rejects } from './form.js';
import type { Answer, Form } from './form.js';
import type { Proposal } from './review.js';

/** The next review appears under the same button at once, and a double press must not decide it unread. */
const RESTING_MS = 250;
const resting = new Store(false);

export function restAfterAnswer(): void {
  resting.set(true);
  setTimeout(() => resting.set(false), RESTING_MS);
}

function focusIn(selector: string): void {
  const field = document.querySelector(selector);
  const opener = field?.querySelector<HTMLElement>('[data-opens]');
  if (opener) opener.click();
  else field?.querySelector<HTMLElement>('textarea, select, input')?.focus();
}

interface DecisionBarProps {
  proposal: Proposal;
  actions: Action[];
  form: Form;
  command: Pick<UseMutationResult<unknown, Error, Answer>, 'isPending' | 'error' | 'variables' | 'reset'>;
  onAnswer: (answer: Answer, done: () => void) => void;
  /** More items for the menu. */
  children?: ReactNode;
}

export function DecisionBar({
  proposal,
  actions,
  form,
  command,
  onAnswer,
  children,
}: DecisionBarProps): ReactNode {
  const [asking, setAsking] = useState<Action>();
  const busy = useStore(resting) || command.isPending;
  const approve = actions.find(approves);
  const reject = actions.find(rejects);
  const iterate = actions.find(({ kind }) => kind === 'iteration');
  const others = actions.filter((action) => action !== approve && action !== reject);

  const send = (action: Action, said?: Partial<Answer>): void => {
    const edited_payload = approves(action) && form.changes.size > 0 ? form.changes : undefined;
    onAnswer({ action, version: form.draft.version, edited_payload, ...said }, () => setAsking(undefined));
  };
  const choose = (action: Action | undefined, withNote = false): void => {
    if (!action || command.isPending) return;
    if (approves(action) && form.problems.size > 0) return focusIn('.review-field:has([data-problem])');
    command.reset();
    const need = feedbackFor(action, proposal.policy_snapshot);
    if (
      withNote ||
      action.confirmation ||
      need === 'required' ||
      rejects(action) ||
      action.kind === 'iteration'
    )
      setAsking(action);
    else if (!busy) send(action);
  };
  useShortcut('a', () => choose(approve), { deliberate: true });
  useShortcut('A', () => choose(approve, true));
  useShortcut('r', () => choose(reject), { enabled: reject !== undefined });
  useShortcut('c', () => choose(iterate), { enabled: iterate !== undefined });
  useShortcut('e', () => focusIn('.review-field[data-editable]'), {
    enabled: form.editing !== undefined && proposal.template_fields.some(({ editable }) => editable),
  });

  const buttonOf = (action: Action): Parameters<typeof Button>[0] => ({
    'aria-disabled': busy,
    onClick: ({ detail }) => detail < 2 && choose(action),
  });
  const takesNote = approve && feedbackFor(approve, proposal.policy_snapshot) === 'optional';
  return (
    <>
      {!asking && command.variables?.version === form.draft.version && <ErrorNotice error={command.error} />}
      <div className="row wrap decision-bar" role="group" aria-label="Decision">
        {approve && (
          <Button variant="primary" icon={Check} shortcut="A" {...buttonOf(approve)}>
            <span>
              <Text>{approve.label}</Text>
              {form.changes.size > 0 && ' with edits'}
            </span>
          </Button>
        )}
        {reject && (
          <Button shortcut="R" {...buttonOf(reject)}>
            <Text>{reject.label}</Text>
          </Button>
        )}
        {others.map((action) => (
          <Button
            key={action.id}
            className={approve || reject ? 'wide-only' : undefined}
            shortcut={action === iterate ? 'C' : undefined}
            {...buttonOf(action)}
          >
            <Text>{action.label}</Text>
          </Button>
        ))}
        {(takesNote || others.length > 0 || children) && (
          <Menu trigger={<IconButton icon={Ellipsis} label="More answers" />}>
            {takesNote && (
              <MenuItem icon={MessageSquareText} onSelect={() => choose(approve, true)}>
                <Text>{approve.label}</Text> with a note
              </MenuItem>
            )}
            {others.map((action) => (
              <MenuItem key={action.id} onSelect={() => choose(action)}>
                <Text>{action.label}</Text>
              </MenuItem>
            ))}
            {children}
          </Menu>
        )}
      </div>
      {asking && (
        <AnswerDialog
          {...{ proposal, form }}
          busy={command.isPending}
          action={asking}
          error={command.error}
          onSend={(said) => send(asking, said)}
          onClose={() => setAsking(undefined)}
        />
      )}
    </>
  );
}
