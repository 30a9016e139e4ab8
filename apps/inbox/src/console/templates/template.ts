import type { Action, Field, TemplateDefinition } from '@countersign/contracts';
import { ExactJson } from '@countersign/contracts/json';
import { parseDuration, textOf } from '../kit/index.js';

export interface Template extends Omit<TemplateDefinition, 'fields' | 'chain_config'> {
  /** Absent until it is saved. */
  id?: string;
  fields: Field[];
  chain_config?: ExactJson | null;
}

export const ALLOWANCES = {
  allow_request_changes: ['Request changes', 'Reviewers can send the work back to the agent.'],
  allow_notes: ['Comments', 'People can discuss a review.'],
  enable_review_links: ['Outside signers', 'A review can be shared by link.'],
  allow_monitoring: ['Act first, veto later', 'An agent may act at once; people can veto for a time.'],
  allow_timeout_approval: ['Approval by silence', 'A request may ask to be approved at its deadline.'],
  auto_approve: ['Approve everything', 'The system approves each review at once. Nobody sees it first.'],
} as const;

export const BLANK_FIELD: Field = {
  name: '',
  label: '',
  type: 'text',
  editable: false,
  readonly: true,
  required: false,
};

const APPROVE: Action = { id: 'approve', label: 'Approve', kind: 'decision', decision_value: 'approved' };
const REJECT: Action = {
  id: 'reject',
  label: 'Reject',
  kind: 'decision',
  decision_value: 'rejected',
  requires_feedback: true,
};

export const BLANK_TEMPLATE: Template = {
  slug: '',
  name: '',
  description: null,
  instructions: null,
  fields: [BLANK_FIELD],
  actions: [APPROVE, REJECT],
  status: 'active',
  default_priority: 'normal',
  assignee: null,
  timeout_seconds: null,
  timeout_action: null,
  max_iterations: null,
  approval_behavior: 'review_and_edit',
  feedback_mode: 'optional',
  undo_seconds: 0,
  rejection_reasons: [],
  allow_request_changes: true,
  allow_notes: true,
  enable_review_links: true,
  allow_monitoring: false,
  allow_timeout_approval: false,
  auto_approve: false,
};

function parseChain(text: string): ExactJson {
  try {
    return ExactJson.parse(text);
  } catch (error) {
    throw new Error(`The approval chain is not valid JSON: ${(error as Error).message}`, { cause: error });
  }
}

/** What the form's plain inputs say. It throws, naming the cause, if one of them cannot be read. */
export function readSettings(form: FormData): Record<string, unknown> {
  const unlessEmpty = <T>(name: string, read: (text: string) => T): T | null =>
    textOf(form, name) ? read(textOf(form, name)) : null;
  const texts = [
    'name',
    'slug',
    'status',
    'default_priority',
    'description',
    'instructions',
    'assignee',
    'timeout_action',
  ];
  return {
    ...Object.fromEntries(texts.map((name) => [name, unlessEmpty(name, String)])),
    ...Object.fromEntries(Object.keys(ALLOWANCES).map((name) => [name, form.has(name)])),
    timeout_seconds: unlessEmpty('timeout', parseDuration),
    max_iterations: unlessEmpty('max_iterations', Number),
    chain_config: unlessEmpty('chain_config', parseChain),
  };
}
