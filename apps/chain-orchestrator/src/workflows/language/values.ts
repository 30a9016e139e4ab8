// Readers turn a value as written into a checked one, or report what was expected and give undefined.
import { LIMITS } from './limits.js';
import { choose, oneOf, type Problems, show, type Text } from './problems.js';
import type { EntryNode, ValueNode } from './syntax.js';

export type Reader<Value> = (node: ValueNode, what: string, problems: Problems) => Value | undefined;
export type Read<Readers> = {
  [Key in keyof Readers]?: Readers[Key] extends Reader<infer Value> ? Value : never;
};

export function scalar(at: Text): ValueNode {
  return { kind: 'scalar', at };
}

function scalarReader<Value>(expected: string, accepts: (value: unknown) => boolean): Reader<Value> {
  return ({ kind, at }, what, problems) => {
    const value: unknown = kind === 'scalar' ? JSON.parse(at.image) : undefined;
    // JSON has no negative zero to store.
    if (accepts(value)) return (value === 0 ? 0 : value) as Value;
    return problems.add(at, `Expected ${what} to be ${expected}, but found ${show(at.image)}.`);
  };
}

function matching(pattern: RegExp, expected: string): Reader<string> {
  return scalarReader(expected, (value) => typeof value === 'string' && pattern.test(value));
}

export const text = matching(
  new RegExp(`^(?!\\s*$)[^\\p{Cc}\\p{Cs}]{1,${LIMITS.textLength}}$`, 'u'),
  `one line of text in double quotes, 1 to ${LIMITS.textLength} characters long`,
);

export const identifier = matching(
  /^[A-Za-z0-9][\w.-]{0,99}$/,
  'up to 100 letters, digits, _, - or . in double quotes, starting with a letter or digit',
);

export const flag = scalarReader<boolean>('true or false', (value) => typeof value === 'boolean');

export const confidence = scalarReader<number>(
  'a number from 0 to below 1, such as 0.9 (no number of reviews gives certainty)',
  (value) => typeof value === 'number' && value >= 0 && value < 1,
);

export const fraction = scalarReader<number>(
  'a number from 0 to 1',
  (value) => typeof value === 'number' && value >= 0 && value <= 1,
);

export const reviewCount = scalarReader<number>(
  `a whole number from 0 to ${LIMITS.reviews}`,
  (value) => typeof value === 'number' && Number.isInteger(value) && value >= 0 && value <= LIMITS.reviews,
);

export function among<Choice extends string>(...choices: Choice[]): Reader<Choice> {
  return scalarReader(oneOf(choices.map((choice) => `"${choice}"`)), (value) =>
    choices.includes(value as Choice),
  );
}

export const competencies: Reader<string[]> = (node, what, problems) => {
  if (node.kind !== 'list' || node.items.length > LIMITS.competencies) {
    return problems.add(
      node.at,
      `Expected ${what} to be a list of at most ${LIMITS.competencies} names, such as ["editorial"].`,
    );
  }
  const names = new Set<string>();
  for (const item of node.items) {
    const name = text(item, 'a competency', problems);
    if (name === undefined) continue;
    if (names.has(name)) problems.add(item.at, `The competency ${show(name)} is listed twice.`);
    names.add(name);
  }
  return [...names];
};

/** Reads `(key=value, …)` with one reader for each key that is allowed there. */
export function readSettings<Readers extends Record<string, Reader<unknown>>>(
  entries: EntryNode[],
  readers: Readers,
  owner: string,
  problems: Problems,
): Read<Readers> {
  const settings: Record<string, unknown> = {};
  for (const { key, value } of entries) {
    const name = choose(key, Object.keys(readers), `${owner} key`, problems);
    if (name === undefined) continue;
    if (name in settings) problems.add(key, `${show(name)} is given twice. Keep one.`);
    else settings[name] = readers[name]?.(value, show(name), problems);
  }
  return settings as Read<Readers>;
}

/** JSON text with every number and string spelt as the author wrote it. */
export function jsonText(node: ValueNode, problems: Problems): string {
  switch (node.kind) {
    case 'scalar':
      return node.at.image;
    case 'list':
      return `[${node.items.map((item) => jsonText(item, problems)).join(',')}]`;
    case 'object': {
      const seen = new Set<unknown>();
      const members = node.entries.map(({ key, value }) => {
        const name: unknown = JSON.parse(key.image);
        if (seen.has(name)) problems.add(key, `The payload key ${show(key.image)} is given twice. Keep one.`);
        seen.add(name);
        return `${key.image}:${jsonText(value, problems)}`;
      });
      return `{${members.join(',')}}`;
    }
  }
}
