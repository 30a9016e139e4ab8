import type { Policy } from '@countersign/contracts';
import type { ReactNode } from 'react';
import { Field, Input, TextArea } from '../../ui/index.js';
import { Choice, splitTyped, textOf } from '../kit/index.js';

export const BEHAVIOURS: Record<Policy['approval_behavior'], string> = {
  review_and_edit: 'Edit, then approve',
  approve_only: 'Approve without edits',
};

const FEEDBACK: Record<Policy['feedback_mode'], string> = {
  optional: 'Optional',
  required: 'Required on a rejection',
  off: 'Off',
};

export function readPolicy(form: FormData): Policy {
  return {
    approval_behavior: form.get('approval_behavior') as Policy['approval_behavior'],
    feedback_mode: form.get('feedback_mode') as Policy['feedback_mode'],
    undo_seconds: Number(form.get('undo_seconds')),
    rejection_reasons: [...new Set(splitTyped(textOf(form, 'rejection_reasons')))],
  };
}

export function PolicyFields({ policy }: { policy: Policy }): ReactNode {
  return (
    <>
      <Field label="Reviewers may">
        <Choice name="approval_behavior" defaultValue={policy.approval_behavior} options={BEHAVIOURS} />
      </Field>
      <Field label="Feedback">
        <Choice name="feedback_mode" defaultValue={policy.feedback_mode} options={FEEDBACK} />
      </Field>
      <Field label="Seconds to undo" hint="The agent hears nothing until they have passed.">
        <Input
          name="undo_seconds"
          type="number"
          required
          min={0}
          max={3600}
          defaultValue={policy.undo_seconds}
        />
      </Field>
      <Field label="Reasons for rejecting" hint="One per line.">
        <TextArea name="rejection_reasons" defaultValue={policy.rejection_reasons.join('\n')} />
      </Field>
    </>
  );
}
