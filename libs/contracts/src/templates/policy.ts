import { Optional } from '../validation/fields.js';
import { integer, line, list, oneOf } from '../validation/rules.js';

/** Live while a review waits; its decision records the policy that it was made under. */
export interface Policy {
  approval_behavior: 'review_and_edit' | 'approve_only';
  feedback_mode: 'off' | 'optional' | 'required';
  undo_seconds: number;
  rejection_reasons: string[];
}

export interface PolicyInForce extends Policy {
  source: 'workflow_gate' | 'project_default';
  revision: number;
}

export const DEFAULT_POLICY: Policy = {
  approval_behavior: 'review_and_edit',
  feedback_mode: 'optional',
  undo_seconds: 0,
  rejection_reasons: [],
};

export class PolicyDto {
  @Optional(oneOf(['review_and_edit', 'approve_only'])) approval_behavior?: Policy['approval_behavior'];
  @Optional(oneOf(['off', 'optional', 'required']), '`required` applies to rejections.')
  feedback_mode?: Policy['feedback_mode'];
  @Optional(integer(0, 3600), 'How long a decision can be taken back before anyone outside sees it.')
  undo_seconds?: number;
  @Optional(list(line(), 50)) rejection_reasons?: string[];
}

export function policyOf(source: Partial<Policy>, base: Policy = DEFAULT_POLICY): Policy {
  return {
    approval_behavior: source.approval_behavior ?? base.approval_behavior,
    feedback_mode: source.feedback_mode ?? base.feedback_mode,
    undo_seconds: source.undo_seconds ?? base.undo_seconds,
    rejection_reasons: source.rejection_reasons ?? base.rejection_reasons,
  };
}

export function policySnapshot({ source, revision, rejection_reasons, ...rules }: PolicyInForce): object {
  return {
    version: 'policy.v1',
    source,
    review_gate_revision: revision,
    ...rules,
    ...(rejection_reasons.length > 0 && { rejection_reasons }),
  };
}
