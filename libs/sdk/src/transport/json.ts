import { canonical, ExactJson, stringify } from '../shared.js';

export { ExactJson };

/** A double holds any 15 digits, so text with no longer run and no huge exponent has nothing to round. */
const MIGHT_ROUND = /[:,[]\s*-?(?:[\d.]{16}|[\d.]+[eE][+-]?\d{3})/;

/** `JSON.parse` without rounding: an unsafe integer is a `bigint`, and any other such number an `ExactJson`. */
export function parseJson(text: string): unknown {
  return MIGHT_ROUND.test(`[${text}`) ? revive(ExactJson.parse(text)) : JSON.parse(text);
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
