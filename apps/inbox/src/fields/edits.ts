import type { Field, FieldType } from '@countersign/contracts';
import { ExactJson, sameJson } from '@countersign/contracts/json';
import { prettyJson, stringOf } from '../content/json.js';

/** What the reviewer has typed, by field name. */
export type Typed = ReadonlyMap<string, string>;

export interface Edits {
  /** Only the values that differ from the payload's. */
  changes: ReadonlyMap<string, ExactJson>;
  problems: ReadonlyMap<string, string>;
}

const NULL = new ExactJson('null');
const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/i;

export function isEmpty(value: ExactJson | undefined): boolean {
  return value === undefined || value.kind === 'null';
}

/** A value that is not of its field's type, as a later step of a chain may get, is handled as JSON. */
export function typeOf({ type }: Field, value: ExactJson | undefined): FieldType {
  const kind = type === 'number' || type === 'boolean' ? type : 'string';
  return isEmpty(value) || value?.kind === kind ? type : 'json';
}

/** A value as it is typed and compared. */
export function textOf(type: FieldType, value: ExactJson | undefined): string {
  if (value === undefined || value.kind === 'null') return '';
  return (type === 'json' ? undefined : stringOf(value)) ?? prettyJson(value);
}

/** A text area reports every line break as LF. Editing one word must not change them all. */
export function withLineBreaksOf(original: string, typed: string): string {
  return original.includes('\r\n') && !/(?<!\r)\n/.test(original) ? typed.replace(/\r?\n/g, '\r\n') : typed;
}

/** Gives the value, or what is wrong with the text. */
function valueOf(type: FieldType, text: string): ExactJson | string {
  if (type === 'text' || type === 'markdown') return ExactJson.of(text);
  const trimmed = text.trim();
  if (trimmed === '') return NULL;
  switch (type) {
    case 'number':
      return NUMBER.test(trimmed)
        ? new ExactJson(trimmed)
        : 'Write a number such as 1234.5, with a point for decimals and no other separator.';
    case 'boolean':
    case 'json':
      try {
        return ExactJson.parse(trimmed);
      } catch (error) {
        return `This is not valid JSON. ${(error as Error).message}`;
      }
    case 'date':
      return /^\d{4}/.test(trimmed) ? ExactJson.of(trimmed) : 'Write a date such as 2027-01-31.';
    case 'url':
    case 'image':
    case 'video':
      return URL.canParse(trimmed)
        ? ExactJson.of(trimmed)
        : 'Write a whole address, such as https://example.com.';
    default:
      return ExactJson.of(text);
  }
}

export function readEdits(fields: Field[], payload: ExactJson, typed: Typed): Edits {
  const changes = new Map<string, ExactJson>();
  const problems = new Map<string, string>();
  for (const field of fields.filter(({ editable }) => editable)) {
    const before = payload.members.get(field.name) ?? NULL;
    const text = typed.get(field.name);
    const value = text === undefined ? before : valueOf(typeOf(field, before), text);
    if (typeof value === 'string') problems.set(field.name, value);
    else if (field.required && isEmpty(value)) problems.set(field.name, 'Fill this in before you approve.');
    else if (value !== before && !sameJson(before, value)) changes.set(field.name, value);
  }
  return { changes, problems };
}
