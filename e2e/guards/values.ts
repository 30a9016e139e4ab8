import fc from 'fast-check';
import type { Json } from './contract.js';

/** JSON text that `JSON.stringify` could not have written. */
class Raw {
  constructor(readonly text: string) {}
}

export function serialize(value: Json): string {
  if (value instanceof Raw) return value.text;
  if (Array.isArray(value)) return `[${value.map(serialize)}]`;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  return `{${Object.entries(value).map(([name, member]) => `${JSON.stringify(name)}:${serialize(member)}`)}}`;
}

// None of these is a URL with a host, so nothing here can make the server call anyone but our own receiver.
export const AWKWARD_TEXT = [
  ...[
    '',
    ' ',
    '\0',
    'a\0b',
    '\ud800',
    'a\udfffb',
    '\r\nx: y',
    '\u202e\u200b',
    '😀'.repeat(100),
    'İß',
    'x'.repeat(255),
  ],
  ...[
    '__proto__',
    'constructor',
    'toString',
    'null',
    'true',
    '0',
    '-1',
    '1e3',
    '99999999999999999999',
    ',',
    '*',
  ],
  ...[
    "'",
    '"',
    '\\',
    '%',
    '_',
    '{a,b}',
    '$1',
    '<b>',
    '=1+1',
    'role:',
    'role:admin',
    'a@b',
    'mailto:a',
    'http:',
  ],
  '00000000-0000-0000-0000-000000000000',
  'FFFFFFFF-FFFF-7FFF-BFFF-FFFFFFFFFFFF',
];

const TIMES = [
  '1970-01-01T00:00:00Z',
  '9999-12-31T23:59:59.999-23:59',
  '2027-02-30',
  '2030-01-01',
  '2030-01-01 10:00:00+0530',
  '2030-01-01T24:00:00Z',
  '2030-06-30T23:59:60Z',
  '2030-01-01T10Z',
  '2030-01-01T10:00:00.123456789012+16:00',
  '0000-01-01T00:00:00Z',
];

const RAW = [
  '1e400',
  '-0',
  '9007199254740993',
  '1.0',
  '{"a":1,"a":2}',
  '{"__proto__":{"a":1}}',
  '['.repeat(70) + ']'.repeat(70),
];

const text = fc.constantFrom(...AWKWARD_TEXT);

const junk = fc.oneof(
  text,
  fc.constantFrom(null, true, -1, 0, 0.5, 2 ** 31, 2 ** 53, [], {}, [null], [[]], [{}], 'x'.repeat(200_000)),
  fc.constantFrom(...RAW.map((raw) => new Raw(raw))),
);

const userJson = fc.dictionary(
  fc.oneof(text, fc.constantFrom('to', 'subject', 'tone', 'steps', 'key', 'type', 'options', 'secret')),
  fc.oneof(text, junk),
  { maxKeys: 3 },
);

/** Mostly values at the edge of what a schema allows, since those get furthest; otherwise junk. */
export function valuesFor(schema: Json, hookUrl: string): fc.Arbitrary<Json> {
  return fc.oneof({ weight: 5, arbitrary: nearlyValid(schema, hookUrl) }, { weight: 1, arbitrary: junk });
}

function nearlyValid(schema: Json, hookUrl: string): fc.Arbitrary<Json> {
  const inner = (part: Json) =>
    fc.oneof({ weight: 4, arbitrary: nearlyValid(part, hookUrl) }, valuesFor(part, hookUrl));
  if (schema.anyOf) return fc.oneof(...schema.anyOf.map(inner));
  if (schema.enum) return fc.constantFrom(...schema.enum);
  if (schema.format === 'date-time') return fc.constantFrom(...TIMES);
  if (schema.format === 'uri') return text.map((tail) => `${hookUrl}/${tail}`);
  if (schema.format === 'email') return text.map((name) => `${name}@example.com`);
  if (schema.format === 'uuid') return fc.uuid({ version: [4, 7] });
  if (schema.properties) {
    const members = Object.entries(schema.properties).map(([name, part]) => [name, inner(part)] as const);
    const few = fc.subarray(
      members.map(([name]) => name),
      { maxLength: Math.min(2, members.length) },
    );
    return few.chain((names) =>
      fc.record(
        Object.fromEntries(members.filter(([name]) => [...names, ...schema.required].includes(name))),
      ),
    );
  }
  switch (schema.type) {
    case 'string':
      return fc.oneof(text, fc.constantFrom('plain', 'email-review', 'x'.repeat(schema.maxLength ?? 100)));
    case 'integer':
    case 'number':
      return fc.constantFrom(schema.minimum, schema.minimum + 1, schema.maximum, schema.maximum + 1);
    case 'boolean':
      return fc.boolean();
    case 'array':
      return fc.array(schema.items ? inner(schema.items) : userJson, { maxLength: 3 });
    case 'object':
      return userJson;
    default:
      return fc.constant(null);
  }
}

/** Ways to spoil a whole body. */
export const spoiled = fc.oneof(
  fc.nat().map((at) => (body: string) => body.slice(0, at % body.length)),
  junk.map((value) => () => serialize(value)),
  fc.uint8Array({ maxLength: 20 }).map((bytes) => () => Buffer.from(bytes)),
  fc.constantFrom(
    (body: string) => body + body,
    (body: string) => Buffer.from(body, 'utf16le'),
    () => '{"a":'.repeat(50_000),
  ),
);
