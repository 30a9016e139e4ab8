import { isEmail, isISO8601, isUUID } from 'class-validator';
import { ExactJson } from '../json/exact-json.js';

export type Schema = Record<string, unknown>;
export type DtoClass<T extends object = object> = new () => T;

/** One kind of value in a request. The same rule validates it and describes it in OpenAPI. */
export interface Rule {
  /** Completes the sentence "… must be …". */
  expects: string;
  schema: Schema;
  accepts(value: unknown): boolean;
  /** The value stays `ExactJson`: nothing rebuilds it. */
  exact?: true;
  /** An object here is read as this DTO. */
  dto?: DtoClass;
  /** The rule for each item of a list. */
  item?: Rule;
}

export function text(max: number, min = 0): Rule {
  return {
    expects: `a string of ${min > 0 ? `${min} to` : 'at most'} ${max} characters`,
    schema: { type: 'string', minLength: min, maxLength: max },
    accepts: (value) => typeof value === 'string' && value.length >= min && value.length <= max,
  };
}

export function matching(pattern: RegExp, expects: string): Rule {
  return {
    expects,
    schema: { type: 'string', pattern: pattern.source },
    accepts: (value) => typeof value === 'string' && pattern.test(value),
  };
}

/** Text that is looked up or shown in one line, such as a name. */
export function line(max = 200): Rule {
  const pattern = new RegExp(`^[^\\p{Cc}\\p{Cs}]{1,${max}}$`, 'u');
  return matching(pattern, `one line of 1 to ${max} characters, without control characters`);
}

export const slug = matching(
  /^[A-Za-z0-9][\w.-]{0,99}$/,
  'up to 100 letters, digits, dots, hyphens and underscores, starting with a letter or digit',
);

export function integer(minimum: number, maximum: number): Rule {
  return {
    expects: `a whole number from ${minimum} to ${maximum}`,
    schema: { type: 'integer', minimum, maximum },
    accepts: (value) =>
      Number.isInteger(value) && (value as number) >= minimum && (value as number) <= maximum,
  };
}

export const fraction: Rule = {
  expects: 'a number from 0 to 1',
  schema: { type: 'number', minimum: 0, maximum: 1 },
  accepts: (value) => typeof value === 'number' && value >= 0 && value <= 1,
};

export const flag: Rule = {
  expects: 'true or false',
  schema: { type: 'boolean' },
  accepts: (value) => typeof value === 'boolean',
};

export function oneOf(values: readonly string[]): Rule {
  return {
    expects: `one of ${values.join(', ')}`,
    schema: { type: 'string', enum: values },
    accepts: (value) => values.includes(value as string),
  };
}

export const uuid: Rule = {
  expects: 'a UUID',
  schema: { type: 'string', format: 'uuid' },
  accepts: (value) => isUUID(value),
};

export const email: Rule = {
  expects: 'an email address',
  schema: { type: 'string', format: 'email' },
  accepts: (value) => line(254).accepts(value) && isEmail(value, { require_tld: false }),
};

// A time without a zone would be read in the server's, which the caller cannot know.
const ZONED = /^[1-9]\d{3}-\d\d-\d\d([T ][\d:.]+(Z|[+-]\d\d:?\d\d))?$/;
// A zone can push 9999-12-31 into a five-digit year, which clients could not read back.
const END_OF_TIME = Date.UTC(10_000, 0);

export const time: Rule = {
  expects: 'an ISO 8601 time with a zone, such as 2027-01-31T09:00:00Z',
  schema: { type: 'string', format: 'date-time' },
  accepts: (value) =>
    typeof value === 'string' &&
    ZONED.test(value) &&
    isISO8601(value, { strict: true }) &&
    Date.parse(value) >= 0 &&
    Date.parse(value) < END_OF_TIME,
};

export const url: Rule = {
  expects: 'an absolute URL of at most 2048 characters',
  schema: { type: 'string', format: 'uri', maxLength: 2048 },
  accepts: (value) => typeof value === 'string' && value.length <= 2048 && URL.canParse(value),
};

export function exact(kind: 'object' | 'array'): Rule {
  return {
    expects: `a JSON ${kind}`,
    schema: { type: kind },
    exact: true,
    accepts: (value) => value instanceof ExactJson && value.kind === kind,
  };
}

export function nested(dto: DtoClass): Rule {
  return { expects: 'an object', schema: { type: 'object' }, dto, accepts: (value) => value instanceof dto };
}

/** An object, or the string that is short for one. */
export function nestedOr(dto: DtoClass, shorthand: Rule): Rule {
  return {
    expects: `an object, or ${shorthand.expects}`,
    schema: shorthand.schema,
    dto,
    accepts: (value) => value instanceof dto || shorthand.accepts(value),
  };
}

export function list(item: Rule, maxItems: number, minItems = 0): Rule {
  return {
    expects: `a list of ${minItems > 0 ? `${minItems} to` : 'at most'} ${maxItems} items, each ${item.expects}`,
    schema: { type: 'array', minItems, maxItems },
    item,
    accepts: (value) =>
      Array.isArray(value) &&
      value.length >= minItems &&
      value.length <= maxItems &&
      value.every((entry) => item.accepts(entry)),
  };
}
