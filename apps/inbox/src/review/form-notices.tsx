import { RefreshCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, Notice } from '../ui/index.js';
import type { Form } from './form.js';
import type { Proposal } from './review.js';

/** Stands in for the buttons until the reviewer has turned to the new version. */
export function Resubmitted({ proposal, form }: { proposal: Proposal; form: Form }): ReactNode {
  const read = (): void => {
    form.change({ version: proposal.current_version });
    document.querySelector('.proposal')?.scrollIntoView();
  };
  return (
    <Notice
      tone="warn"
      role="alert"
      icon={RefreshCw}
      action={<Button onClick={read}>Read version {proposal.current_version}</Button>}
    >
      The agent sent a new version while you were reading version {form.outdated}.
      {form.draft.edits.length > 0 && ' Your edits now stand against the new one.'}
    </Notice>
  );
}

const FEEDBACK = {
  off: 'no feedback is taken',
  optional: 'feedback is optional',
  required: 'a rejection needs feedback',
};

export function PolicyChanged({ proposal, form }: { proposal: Proposal; form: Form }): ReactNode {
  const { approval_behavior, feedback_mode, undo_seconds } = proposal.policy_snapshot;
  const locked = approval_behavior === 'approve_only';
  const setAside = locked && form.draft.edits.length > 0;
  if (!form.policyChanged && !setAside) return null;
  return (
    <Notice tone="warn" role="alert">
      The policy has changed: edits are {locked ? 'not allowed' : 'allowed'}, {FEEDBACK[feedback_mode]}, and a
      decision {undo_seconds > 0 ? `can be undone for ${undo_seconds} seconds` : 'is final at once'}.
      {setAside && ' Your edits have been set aside.'}
    </Notice>
  );
}
