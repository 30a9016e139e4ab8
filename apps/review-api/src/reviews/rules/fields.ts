import { invalidFields, LIMITS, refuse } from '@countersign/contracts';
import type { ExactJson, Field, FieldType, Problem, Refused } from '@countersign/contracts';
import { isISO8601 } from 'class-validator';

interface TypeRule {
  expects(field: Field): string;
  accepts(value: ExactJson, field: Field): boolean;
}

const ofKind = (kind: ExactJson['kind'], expects: string): TypeRule => ({
  expects: () => expects,
  accepts: (value) => value.kind === kind,
});

const textThat = (test: (text: string) => boolean, expects: string): TypeRule => ({
  expects: () => expects,
  accepts: (value) => value.kind === 'string' && test(value.approximate as string),
});

const choices = ({ options = [] }: Field): string[] =>
  options.map((option) => (typeof option === 'string' ? option : option.value));

const choice: TypeRule = {
  expects: (field) => (field.options?.length ? `one of ${choices(field).join(', ')}` : 'a string'),
  accepts: (value, field) =>
    value.kind === 'string' &&
    (!field.options?.length || choices(field).includes(value.approximate as string)),
};

const link = textThat((text) => text === '' || URL.canParse(text), 'an absolute URL');

const TYPE_RULES: Record<FieldType, TypeRule> = {
  text: ofKind('string', 'a string'),
  markdown: ofKind('string', 'a string'),
  number: ofKind('number', 'a number'),
  boolean: ofKind('boolean', 'true or false'),
  json: { expects: () => 'JSON', accepts: () => true },
  date: textThat(
    (text) => text.length < 50 && isISO8601(text, { strict: true }),
    'an ISO 8601 date, such as 2027-01-31',
  ),
  select: choice,
  buttons: choice,
  url: link,
  image: link,
  video: link,
};

/** Checks the values that are present. `isDue` says which required fields must be by now. */
export function checkValues(
  fields: Field[],
  values: ReadonlyMap<string, ExactJson>,
  path: string,
  isDue: (field: Field) => boolean,
): Refused | undefined {
  const problems: Problem[] = [];
  for (const field of fields) {
    const value = values.get(field.name);
    const rule = TYPE_RULES[field.type];
    const at = `${path}.${field.name}`;
    if (value && value.kind !== 'null') {
      if (!rule.accepts(value, field))
        problems.push({ path: at, code: 'invalid_type', message: `${at} must be ${rule.expects(field)}.` });
    } else if (field.required && isDue(field)) {
      problems.push({
        path: at,
        code: 'required',
        message: `${at} is required: send ${rule.expects(field)}.`,
      });
    }
  }
  return problems.length > 0 ? invalidFields(problems.slice(0, 10)) : undefined;
}

/** In the `/v1` dialect a required field may start empty, for the reviewer to fill in. */
export function checkPayload(
  fields: Field[],
  payload: ExactJson,
  dialect: 'api' | 'v1',
): Refused | undefined {
  const path = dialect === 'v1' ? 'initial_values' : 'payload';
  if (payload.members.size > LIMITS.fields) {
    const message = `${path} may have at most ${LIMITS.fields} fields. Nest some inside a json field.`;
    return refuse('unprocessable', 'too_many_fields', message, path);
  }
  return checkValues(fields, payload.members, path, (field) => dialect === 'api' || !field.editable);
}

const TYPE_BY_KIND: Partial<Record<ExactJson['kind'], FieldType>> = {
  string: 'text',
  number: 'number',
  boolean: 'boolean',
};

/** For a request that declares no fields. */
export function fieldsFromKeys(payload: ExactJson, editable: boolean): Field[] {
  return [...payload.members].map(([name, { kind }]) => {
    return {
      name,
      label: name,
      type: TYPE_BY_KIND[kind] ?? 'json',
      editable,
      readonly: !editable,
      required: false,
    };
  });
}
