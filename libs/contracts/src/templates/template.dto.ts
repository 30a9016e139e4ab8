import type { ExactJson } from '../json/exact-json.js';
import { LIMITS } from '../limits.js';
import { PRIORITIES, TIMEOUT_ACTIONS } from '../reviews/review-terms.js';
import type { Action, Priority, TimeoutAction } from '../reviews/review-terms.js';
import { Clearable, Optional, Required } from '../validation/fields.js';
import {
  exact,
  flag,
  integer,
  line,
  list,
  matching,
  nested,
  nestedOr,
  oneOf,
  slug,
  text,
} from '../validation/rules.js';
import { PolicyDto } from './policy.js';

export const FIELD_TYPES = [
  'text',
  'markdown',
  'json',
  'image',
  'video',
  'number',
  'boolean',
  'select',
  'buttons',
  'date',
  'url',
] as const;
export type FieldType = (typeof FIELD_TYPES)[number];

export class OptionDto {
  @Required(text(200)) value!: string;
  @Optional(text(200)) label?: string;
}

export const optionList = list(nestedOr(OptionDto, text(200)), 200);

export interface Field {
  name: string;
  label: string;
  type: FieldType;
  editable: boolean;
  readonly: boolean;
  required: boolean;
  options?: (string | OptionDto)[];
}

export class FieldDto {
  @Required(text(200, 1), 'The key in the payload.') name!: string;
  @Required(oneOf(FIELD_TYPES)) type!: FieldType;
  @Optional(text(200)) label?: string;
  @Optional(flag, 'A field is locked unless this is true.') editable?: boolean;
  @Optional(flag) readonly?: boolean;
  @Optional(flag) required?: boolean;
  @Optional(optionList, 'The choices of a `select` or `buttons` field.') options?: (string | OptionDto)[];
}

export class ActionDto {
  @Required(slug) id!: string;
  @Optional(line()) label?: string;
  @Required(oneOf(['decision', 'iteration', 'side_effect'])) kind!: Action['kind'];
  @Optional(oneOf(['approved', 'rejected'])) decision_value?: Action['decision_value'];
  @Optional(matching(/^[\w.-]{1,100}$/, 'an event name such as review.needs_sources')) webhook_event?: string;
  @Optional(flag) requires_feedback?: boolean;
  @Optional(flag, 'The inbox asks before it acts.') confirmation?: boolean;
  @Optional(slug) style?: string;
  @Optional(list(slug, 10)) enabled_for_status?: string[];
}

const actionList = list(nestedOr(ActionDto, oneOf(['approve', 'reject', 'request_changes'])), 20, 1);

class TemplateOptions extends PolicyDto {
  @Clearable(text(2000)) description?: string | null;
  @Clearable(text(20_000), 'Shown to the reviewer.') instructions?: string | null;
  @Optional(actionList) actions?: (string | ActionDto)[];
  @Optional(oneOf(PRIORITIES)) default_priority?: Priority;
  @Optional(oneOf(['active', 'draft', 'inactive'])) status?: 'active' | 'draft' | 'inactive';
  @Clearable(line(254), 'An email, a person’s or key’s id, or `role:admin`. Requests cannot change it.')
  assignee?: string | null;
  @Optional(flag, 'Every review is approved at once, by the system.') auto_approve?: boolean;
  @Clearable(integer(1, LIMITS.deadlineSeconds)) timeout_seconds?: number | null;
  @Clearable(oneOf(TIMEOUT_ACTIONS)) timeout_action?: TimeoutAction | null;
  @Clearable(integer(0, 1000)) max_iterations?: number | null;
  @Optional(flag, 'Requests may ask for `auto_approve` on timeout.') allow_timeout_approval?: boolean;
  @Optional(flag) allow_request_changes?: boolean;
  @Optional(flag) allow_notes?: boolean;
  @Optional(flag) allow_monitoring?: boolean;
  @Optional(flag) enable_review_links?: boolean;
  @Clearable(exact('object'), 'A chain definition: every review on this template starts a run.')
  chain_config?: ExactJson | null;
}

const fieldList = list(nested(FieldDto), LIMITS.fields, 1);

export class CreateTemplateDto extends TemplateOptions {
  @Required(slug) slug!: string;
  @Required(line()) name!: string;
  @Required(fieldList) fields!: FieldDto[];
}

export class UpdateTemplateDto extends TemplateOptions {
  @Optional(slug) slug?: string;
  @Optional(line()) name?: string;
  @Optional(fieldList, 'Waiting reviews keep the fields that they were created with.') fields?: FieldDto[];
}
