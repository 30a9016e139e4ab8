import { canonical, ExactJson, stringify } from '../shared.js';

export { ExactJson };

/** A double holds any 15 digits, so only a longer run or a huge exponent might round. */
const LONG_NUMBERS = /(?:^|[:,[])\s*(-?(?:[\d.]{16}|[\d.]+[eE][+-]?\d{3})[\d.eE+-]*)/g;

/** `JSON.parse` without rounding: an unsafe integer is a `bigint`, and any other such number an `ExactJson`. */
export function parseJson(text: string): unknown {
  for (const [, literal] of text.matchAll(LONG_NUMBERS)) {
    // Most long numbers are doubles that some program printed, such as 0.30000000000000004.
    const nearest = Number(literal);
    if (String(nearest) !== literal || Math.abs(nearest) > Number.MAX_SAFE_INTEGER)
      return revive(ExactJson.parse(text));
  }
  return JSON.parse(text);
}

function revive(json: ExactJson): unknown {
  switch (json.kind) {
    case 'object':
      return Object.fromEntries([...json.members].map(([key, member]) => [key, revive(member)]));
    case 'array':
      return json.items.map(revive);
    case 'number': {
      const nearest = Number(json.text);
      if (/^-?\d+$/.test(json.text)) return Number.isSafeInteger(nearest) ? nearest : BigInt(json.text);
      return canonical(json) === String(nearest) ? nearest : json;
    }
    default:
      return json.approximate;
  }
}

/** `JSON.stringify` that writes `bigint` and `ExactJson` exactly, and refuses what JSON would lose. */
export function stringifyJson(value: unknown): string {
  let plain = true;
  const text = JSON.stringify(value, (key, member: unknown) => {
    if (member instanceof Map || member instanceof Set) throw unwritable(key, member.constructor.name);
    if (typeof member === 'number' && !Number.isFinite(member)) throw unwritable(key, String(member));
    if (typeof member !== 'bigint' && !(member instanceof ExactJson)) return member;
    plain = false;
    return null;
  });
  return plain ? text : stringify(withExactNumbers(value));
}

function withExactNumbers(value: unknown): unknown {
  if (typeof value === 'bigint') return new ExactJson(String(value));
  if (typeof value === 'function' || typeof value === 'symbol') return undefined;
  if (typeof value !== 'object' || value === null || value instanceof ExactJson) return value;
  if (Array.isArray(value)) return Array.from(value, withExactNumbers);
  const { toJSON } = value as { toJSON?: unknown };
  if (typeof toJSON === 'function') return withExactNumbers(toJSON.call(value));
  return new Map(Object.entries(value).map(([key, member]) => [key, withExactNumbers(member)]));
}

function unwritable(key: string, what: string): TypeError {
  return new TypeError(
    `JSON cannot hold the ${what} in "${key}". Send a string, an array or a plain object.`,
  );
}
