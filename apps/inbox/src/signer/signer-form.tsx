import { Ban, MessageCircleQuestion, Timer } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { api, useCommand } from '../api/index.js';
import { DecisionBar } from '../review/decision-bar.js';
import { forgetDraft } from '../review/draft.js';
import { PolicyChanged, Resubmitted } from '../review/form-notices.js';
import { approves, useForm } from '../review/form.js';
import type { Answer } from '../review/form.js';
import { ProposalView } from '../review/proposal-view.js';
import type { Proposal } from '../review/review.js';
import logo from '../shell/logo.svg';
import { useTitle } from '../shell/page.js';
import { Badge, Countdown, Dialog, Field, MenuItem, TextArea } from '../ui/index.js';
import './signer.css';

const HAND_BACKS = {
  questions: {
    label: 'Ask questions',
    member: 'text',
    field: 'Your questions',
    farewell: 'Your questions have been sent',
  },
  decline: {
    label: 'Decline to decide',
    member: 'reason',
    field: 'Your reason (optional)',
    farewell: 'You have declined',
  },
};
type HandBack = keyof typeof HAND_BACKS;

interface SignerFormProps {
  path: string;
  proposal: Proposal;
  linkExpiresAt: string;
  canAsk: boolean;
  onDone: (farewell: string) => void;
}

export function SignerForm({ path, proposal, linkExpiresAt, canAsk, onDone }: SignerFormProps): ReactNode {
  useTitle('Your approval is requested');
  // The computer may be shared, so the draft lasts only as long as the tab.
  const form = useForm(path, proposal, true, sessionStorage);
  const [handing, setHanding] = useState<HandBack>();
  const finish = (farewell: string): void => {
    forgetDraft(path, sessionStorage);
    onDone(farewell);
  };
  const decide = useCommand(
    ({ action, ...said }: Answer) => api.post(`${path}/decide`, { ...said, action_id: action.id }),
    {
      inlineError: true,
      onSuccess: (_, { action }) =>
        finish(`You have ${approves(action) ? 'approved' : 'rejected'} this request`),
    },
  );
  const handBack = useCommand(
    ([how, text]: [HandBack, string]) =>
      api.post(`${path}/${how}`, { [HAND_BACKS[how].member]: text || undefined }),
    {
      inlineError: true,
      onSuccess: (_, [how]) => finish(HAND_BACKS[how].farewell),
    },
  );
  const deadline = [linkExpiresAt, proposal.expires_at ?? linkExpiresAt].sort()[0] as string;
  // A signer cannot undo, so every decision is confirmed first.
  const actions = proposal.available_actions.map((action) => ({ ...action, confirmation: true }));
  return (
    <main className="signer">
      <header className="row">
        <img src={logo} alt="Countersign" width={20} height={20} />
        <h1>Your approval is requested</h1>
      </header>
      <div className="signer-sheet">
        <ProposalView
          proposal={proposal}
          form={form}
          badges={
            <Badge icon={Timer}>
              Answer within <Countdown to={deadline} />
            </Badge>
          }
        />
        <footer className="review-footer">
          <PolicyChanged proposal={proposal} form={form} />
          {form.outdated ? (
            <Resubmitted proposal={proposal} form={form} />
          ) : (
            <DecisionBar
              {...{ proposal, actions, form }}
              command={decide}
              onAnswer={(answer) => decide.mutate(answer)}
            >
              {canAsk && (
                <MenuItem icon={MessageCircleQuestion} onSelect={() => setHanding('questions')}>
                  {HAND_BACKS.questions.label}
                </MenuItem>
              )}
              <MenuItem icon={Ban} onSelect={() => setHanding('decline')}>
                {HAND_BACKS.decline.label}
              </MenuItem>
            </DecisionBar>
          )}
        </footer>
      </div>
      {handing && (
        <Dialog
          title={HAND_BACKS[handing].label}
          onClose={() => setHanding(undefined)}
          error={handBack.error}
          submit={{
            label: 'Send',
            disabled: handBack.isPending,
            run: (data) => handBack.mutate([handing, data.get('text') as string]),
          }}
        >
          <p className="muted">
            {canAsk
              ? 'The request goes back to its sender, and this link closes.'
              : 'Declining counts as a rejection of this step.'}
          </p>
          <Field label={HAND_BACKS[handing].field}>
            <TextArea name="text" required={handing === 'questions'} maxLength={100_000} />
          </Field>
        </Dialog>
      )}
    </main>
  );
}
