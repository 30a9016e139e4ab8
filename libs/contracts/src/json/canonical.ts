import type { ExactJson } from './exact-json.js';

/** A string with no escape and no surrogate has only one spelling. */
const SPECIAL = /[\\\ud800-\udfff]/;

/** RFC 8785, except that a number which a double cannot hold is kept as written. */
export function canonical(json: ExactJson): string {
  switch (json.kind) {
    case 'object': {
      const { members } = json;
      let text = '';
      for (const key of [...members.keys()].sort())
        text += `${text && ','}${quoted(key)}:${canonical(members.get(key) as ExactJson)}`;
      return `{${text}}`;
    }
    case 'array':
      return `[${json.items.map(canonical).join(',')}]`;
    case 'number': {
      const shortest = String(Number(json.text));
      return shortest === json.text || magnitude(shortest) === magnitude(json.text) ? shortest : json.text;
    }
    case 'string':
      return SPECIAL.test(json.text) ? JSON.stringify(json.approximate) : json.text;
    default:
      return json.text;
  }
}

function quoted(key: string): string {
  return /^\w*$/.test(key) ? `"${key}"` : JSON.stringify(key);
}

export function sameJson(left: ExactJson, right: ExactJson): boolean {
  return left.text === right.text || canonical(left) === canonical(right);
}

/** One spelling for each decimal value: `1.50` and `15e-1` both give `15e-1`. */
function magnitude(literal: string): string {
  const [mantissa = '', exponent = '0'] = literal.replace('-', '').split(/e/i);
  const [whole = '', fraction = ''] = mantissa.split('.');
  const digits = (whole + fraction).replace(/^0+/, '');
  let length = digits.length;
  while (digits[length - 1] === '0') length--;
  if (length === 0) return '0';
  return `${digits.slice(0, length)}e${Number(exponent) - fraction.length + digits.length - length}`;
}
