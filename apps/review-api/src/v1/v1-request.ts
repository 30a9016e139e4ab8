import {
  EMPTY_OBJECT,
  ExactJson,
  FIELD_TYPES,
  invalidField,
  isRefused,
  parseBody,
  sameJson,
  V1FieldsDto,
} from '@countersign/contracts';
import type {
  Destination,
  Field,
  FieldType,
  Refused,
  V1CallbackDto,
  V1CreateReviewDto,
} from '@countersign/contracts';
import type { ReviewRequest } from '../reviews/rules/terms.js';
import { toFields } from '../templates/definition.js';

const TYPE_ALIASES = new Map<string, FieldType>([
  ...FIELD_TYPES.map((type) => [type, type] as const),
  ['textarea', 'text'],
  ['email', 'text'],
  ['checkbox', 'boolean'],
  ['radio', 'buttons'],
]);

// Ours, and those that HTTP itself gives a meaning to.
const RESERVED_HEADER =
  /^(x-hic-(event-id|timestamp|signature)|x-loopr-.*|x-webhook-(event|id|signature(-v2)?)|webhook-.*|content-.*|proxy-.*|user-agent|trace(parent|state)|host|connection|keep-alive|transfer-encoding|te|trailer|upgrade|expect|__proto__)$/i;

/** Maps the `/v1` dialect onto the one review model. */
export function fromV1(input: V1CreateReviewDto): ReviewRequest | Refused {
  const { initial_values, output, callback, expires_at, idempotency_key, subject_key, ...details } = input;
  if (initial_values?.members.size && output?.members.size && !sameJson(initial_values, output)) {
    return invalidField('output', 'output is another name for initial_values, and the two differ. Send one.');
  }
  const fields = details.fields?.items.length ? readFields(details.fields) : undefined;
  if (isRefused(fields)) return fields;
  const destination = callback && readCallback(callback);
  if (isRefused(destination)) return destination;
  const priority = input.priority === 'urgent' ? 'critical' : input.priority;
  return {
    dialect: 'v1',
    payload: initial_values?.members.size ? initial_values : (output ?? EMPTY_OBJECT),
    options: { template: input.workflow_key, priority, idempotency_key, subject_key },
    details,
    fields,
    callback: destination,
    expiresAt: expires_at === undefined ? undefined : Date.parse(expires_at),
  };
}

function readFields(fields: ExactJson): Field[] | Refused {
  const parsed = parseBody(V1FieldsDto, ExactJson.of({ fields }));
  if (isRefused(parsed)) return parsed;
  return toFields(
    parsed.fields.map(({ key, type = 'json', ...field }) => ({
      ...field,
      name: key,
      type: TYPE_ALIASES.get(type) ?? 'json',
      editable: true,
    })),
  );
}

function readCallback({ url, auth_header: name, auth_value: value }: V1CallbackDto): Destination | Refused {
  if (name === undefined && value === undefined) return { url };
  if (name === undefined || value === undefined) {
    return invalidField(
      'callback.auth_header',
      'callback.auth_header and callback.auth_value go together. Send both, or neither.',
    );
  }
  if (RESERVED_HEADER.test(name)) {
    return invalidField(
      'callback.auth_header',
      `callback.auth_header cannot be ${name}, which the callback already uses. Choose a name such as x-callback-token.`,
    );
  }
  return { url, header: { name: name.toLowerCase(), value } };
}
