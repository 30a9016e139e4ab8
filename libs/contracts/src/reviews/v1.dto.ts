import type { ExactJson } from '../json/exact-json.js';
import { LIMITS } from '../limits.js';
import { optionList } from '../templates/template.dto.js';
import type { OptionDto } from '../templates/template.dto.js';
import { Optional, Required } from '../validation/fields.js';
import { exact, flag, list, matching, nested, oneOf, slug, text, time, url } from '../validation/rules.js';
import { PRIORITIES } from './review-terms.js';
import type { Priority } from './review-terms.js';
import { callerKey } from './review.dto.js';

export class V1CallbackDto {
  @Required(url) url!: string;
  @Optional(matching(/^[\w!#$%&'*+.^`|~-]{1,100}$/, 'an HTTP header name')) auth_header?: string;
  @Optional(
    matching(
      /^[!-~]([ -~]{0,4094}[!-~])?$/,
      'up to 4096 printable ASCII characters, with no space at either end',
    ),
  )
  auth_value?: string;
}

export class V1FieldDto {
  @Required(text(200, 1)) key!: string;
  @Optional(text(200)) label?: string;
  @Optional(slug, 'A template’s field type, or `textarea` or `checkbox`. Other types hold any JSON.')
  type?: string;
  @Optional(flag, 'It must have a value when it is approved.') required?: boolean;
  @Optional(flag) readonly?: boolean;
  @Optional(optionList) options?: (string | OptionDto)[];
}

export class V1CreateReviewDto {
  @Required(text(500, 1)) title!: string;
  @Optional(text(5000)) summary?: string;
  @Optional(text(2 ** 20)) details_markdown?: string;
  @Optional(oneOf([...PRIORITIES, 'urgent']), '`urgent` is `critical`.') priority?: Priority | 'urgent';
  @Optional(slug) risk?: string;
  @Optional(time) expires_at?: string;
  @Optional(callerKey) external_id?: string;
  @Optional(callerKey) agent_key?: string;
  @Optional(callerKey, 'The template with this slug gives the policy.') workflow_key?: string;
  @Optional(exact('object')) agent?: ExactJson;
  @Optional(exact('object')) metadata?: ExactJson;
  @Optional(
    exact('array'),
    'Each has `key`, and may have `label`, `type`, `required`, `readonly` and `options`.',
  )
  fields?: ExactJson;
  @Optional(exact('object')) initial_values?: ExactJson;
  @Optional(exact('object'), 'Another name for `initial_values`.') output?: ExactJson;
  @Optional(exact('array')) attachments?: ExactJson;
  @Optional(nested(V1CallbackDto)) callback?: V1CallbackDto;
  @Optional(callerKey) idempotency_key?: string;
  @Optional(callerKey) subject_key?: string;
}

/** `fields` goes back to the caller untouched, so it is checked in a second reading. */
export class V1FieldsDto {
  @Required(list(nested(V1FieldDto), LIMITS.fields)) fields!: V1FieldDto[];
}
