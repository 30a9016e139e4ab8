import type { Action } from '@countersign/contracts';
import { EMPTY_OBJECT } from '@countersign/contracts/json';
import type { ExactJson } from '@countersign/contracts/json';
import { useState } from 'react';
import { readEdits } from '../fields/edits.js';
import type { Edits, Typed } from '../fields/edits.js';
import { useDraft } from './draft.js';
import type { ChangeDraft, Draft } from './draft.js';
import type { Proposal } from './review.js';

export interface Form extends Edits {
  draft: Draft;
  change: ChangeDraft;
  /** Absent while nothing can be edited. */
  editing?: { typed: Typed; onType: (name: string, text: string | undefined) => void };
  /** The version that was being read, if the agent has since replaced it. */
  outdated?: number;
  /** The policy is no longer the one that the page opened with. */
  policyChanged: boolean;
}

export interface Answer {
  action: Action;
  version: number;
  edited_payload?: ReadonlyMap<string, ExactJson>;
  feedback?: string;
  rejection_reasons?: string[];
}

/** A reviewer's work on a proposal. Edits that may not be sent are not shown either. */
export function useForm(name: string, proposal: Proposal, open: boolean, storage?: Storage): Form {
  const { current_version: version, policy_snapshot: policy, payload = EMPTY_OBJECT } = proposal;
  const [draft, change] = useDraft(name, version, storage);
  const rules = JSON.stringify([
    policy.approval_behavior,
    policy.feedback_mode,
    policy.undo_seconds,
    policy.rejection_reasons,
  ]);
  const [firstRules] = useState(rules);
  const editable = open && !proposal.in_quorum && policy.approval_behavior === 'review_and_edit';
  const typed = new Map(draft.edits);
  const onType = (field: string, text: string | undefined): void =>
    change({
      edits: [
        ...draft.edits.filter(([other]) => other !== field),
        ...(text === undefined ? [] : [[field, text] as [string, string]]),
      ],
    });
  return {
    draft,
    change,
    ...readEdits(editable ? proposal.template_fields : [], payload, typed),
    editing: editable ? { typed, onType } : undefined,
    outdated: draft.version < version ? draft.version : undefined,
    policyChanged: rules !== firstRules,
  };
}

export function approves({ decision_value }: Action): boolean {
  return decision_value === 'approved';
}

export function rejects({ decision_value }: Action): boolean {
  return decision_value === 'rejected';
}

export function feedbackFor(
  action: Action,
  { feedback_mode }: Proposal['policy_snapshot'],
): 'off' | 'optional' | 'required' {
  if (action.kind === 'decision' && feedback_mode === 'off') return 'off';
  return action.requires_feedback || (rejects(action) && feedback_mode === 'required')
    ? 'required'
    : 'optional';
}
