/**
 * A JSON value that keeps its source text, because `JSON.parse` rounds big numbers, reorders
 * integer-like keys and hides duplicates. What a reviewer approves must be what the agent sent.
 */
export class ExactJson {
  /** `text` must be valid JSON. Text from outside goes through `ExactJson.parse`. */
  constructor(
    readonly text: string,
    private children?: Map<string, ExactJson> | ExactJson[],
  ) {}

  /** Throws `SyntaxError` for malformed text, and `JsonRuleError` for a duplicate key or deep nesting. */
  static parse(text: string, maxDepth = Infinity): ExactJson {
    JSON.parse(text);
    return new Scanner(text, maxDepth).value(1);
  }

  static of(value: unknown): ExactJson {
    return new ExactJson(stringify(value));
  }

  get kind(): 'object' | 'array' | 'string' | 'boolean' | 'null' | 'number' {
    return KIND_BY_FIRST_CHARACTER[this.text.charAt(0)] ?? 'number';
  }

  /** In source order; empty unless this is an object. */
  get members(): ReadonlyMap<string, ExactJson> {
    return this.kind === 'object' ? (this.scanned() as Map<string, ExactJson>) : new Map<string, ExactJson>();
  }

  /** Empty unless this is an array. */
  get items(): readonly ExactJson[] {
    return this.kind === 'array' ? (this.scanned() as ExactJson[]) : [];
  }

  /** The nearest JavaScript value. Never send this back out as the user's data. */
  get approximate(): unknown {
    return JSON.parse(this.text) as unknown;
  }

  private scanned(): ExactJson['children'] {
    return (this.children ??= new Scanner(this.text, Infinity).value(1).children);
  }
}

const KIND_BY_FIRST_CHARACTER: Record<string, ExactJson['kind']> = {
  '{': 'object',
  '[': 'array',
  '"': 'string',
  t: 'boolean',
  f: 'boolean',
  n: 'null',
};

export const EMPTY_OBJECT = new ExactJson('{}');

export class JsonRuleError extends Error {
  constructor(
    readonly code: 'duplicate_key' | 'nesting_too_deep',
    message: string,
  ) {
    super(message);
  }
}

/** `JSON.stringify` for plain data, writing each `ExactJson` as it was sent and each `Map` as an object. */
export function stringify(value: unknown): string {
  if (value === null || value === undefined) return 'null';
  if (typeof value !== 'object') return JSON.stringify(value);
  if (value instanceof ExactJson) return value.text;
  let text = '';
  if (Array.isArray(value)) {
    for (const item of value) text += (text && ',') + stringify(item);
    return `[${text}]`;
  }
  if (value instanceof Map) {
    for (const [key, member] of value) {
      if (member !== undefined) text += `${text && ','}${JSON.stringify(key)}:${stringify(member)}`;
    }
    return `{${text}}`;
  }
  if ('toJSON' in value) return JSON.stringify(value);
  for (const key of Object.keys(value)) {
    const member = (value as Record<string, unknown>)[key];
    if (member !== undefined) text += (text ? laterKey(key) : `${JSON.stringify(key)}:`) + stringify(member);
  }
  return `{${text}}`;
}

// Responses repeat the same few hundred keys, and quoting them was most of the cost of writing one.
const laterKeys = new Map<string, string>();

function laterKey(key: string): string {
  let quoted = laterKeys.get(key);
  if (!quoted) {
    quoted = `,${JSON.stringify(key)}:`;
    if (laterKeys.size < 2000 && key.length < 40) laterKeys.set(key, quoted);
  }
  return quoted;
}

const END_OF_SCALAR = /[\s,\]}]|$/g;

/** Finds where each value starts and ends in text already known to be valid JSON. */
class Scanner {
  private at = 0;

  constructor(
    private readonly text: string,
    private readonly maxDepth: number,
  ) {}

  value(depth: number): ExactJson {
    const first = this.peek();
    const start = this.at;
    let children: Map<string, ExactJson> | ExactJson[] | undefined;
    if (first === '"') this.skipString();
    else if (first !== '{' && first !== '[') this.skipScalar();
    else if (depth > this.maxDepth) {
      throw new JsonRuleError(
        'nesting_too_deep',
        `JSON may nest at most ${this.maxDepth} levels. Flatten the value.`,
      );
    } else children = first === '{' ? this.object(depth) : this.array(depth);
    return new ExactJson(this.text.slice(start, this.at), children);
  }

  private object(depth: number): Map<string, ExactJson> {
    const members = new Map<string, ExactJson>();
    while (this.hasNext('}')) {
      const key = this.key();
      if (members.has(key)) {
        const shown = JSON.stringify(key.slice(0, 100));
        throw new JsonRuleError(
          'duplicate_key',
          `The key ${shown} appears twice in one object. Send it once.`,
        );
      }
      members.set(key, this.value(depth + 1));
    }
    return members;
  }

  private array(depth: number): ExactJson[] {
    const items: ExactJson[] = [];
    while (this.hasNext(']')) items.push(this.value(depth + 1));
    return items;
  }

  /** Steps over an opening bracket or a comma; false once it has stepped over the closing bracket. */
  private hasNext(closing: string): boolean {
    if (this.peek() !== closing) this.at++;
    if (this.peek() !== closing) return true;
    this.at++;
    return false;
  }

  private key(): string {
    const start = this.at;
    this.skipString();
    const quoted = this.text.slice(start, this.at);
    this.at = this.text.indexOf(':', this.at) + 1;
    return quoted.includes('\\') ? (JSON.parse(quoted) as string) : quoted.slice(1, -1);
  }

  private skipString(): void {
    let backslashes: number;
    do {
      this.at = this.text.indexOf('"', this.at + 1);
      for (backslashes = 0; this.text[this.at - 1 - backslashes] === '\\';) backslashes++;
    } while (backslashes % 2 === 1);
    this.at++;
  }

  private skipScalar(): void {
    END_OF_SCALAR.lastIndex = this.at;
    this.at = END_OF_SCALAR.exec(this.text)?.index ?? this.text.length;
  }

  private peek(): string {
    while (this.text.charCodeAt(this.at) <= 0x20) this.at++;
    return this.text.charAt(this.at);
  }
}
