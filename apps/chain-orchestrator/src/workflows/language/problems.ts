import { distance } from 'fastest-levenshtein';
import { LIMITS } from './limits.js';

export interface SourceError {
  /** Both count from 1; a column is one Unicode character. */
  line: number;
  column: number;
  message: string;
}

/** A piece of the source. Chevrotain's tokens fit. */
export interface Text {
  image: string;
  startOffset: number;
}

/** Collects the faults of one source, so that an author sees them together. */
export class Problems {
  readonly #found: { offset: number; message: string }[] = [];

  get count(): number {
    return this.#found.length;
  }

  /** Returns undefined, which readers pass on in place of the value that they could not read. */
  add(at: Pick<Text, 'startOffset'>, message: string): undefined {
    this.#found.push({ offset: at.startOffset, message });
  }

  locate(source: string): SourceError[] {
    const first = this.#found.toSorted((a, b) => a.offset - b.offset).slice(0, LIMITS.errors);
    return first.map(({ offset, message }) => {
      const lines = source.slice(0, offset).split(/\r\n?|\n/);
      return { line: lines.length, column: [...(lines.at(-1) ?? '')].length + 1, message };
    });
  }
}

const SHOWN_CHARACTERS = 40;
const ALTERNATIVES = new Intl.ListFormat('en-GB', { type: 'disjunction' });

/** Source text as it appears in a message: short, and with nothing that a terminal would obey. */
export function show(text: string): string {
  const short = text.length > SHOWN_CHARACTERS ? `${text.slice(0, SHOWN_CHARACTERS)}…` : text;
  return `\`${short.replace(/\p{C}/gu, '?')}\``;
}

export function oneOf(choices: readonly string[]): string {
  return ALTERNATIVES.format(choices);
}

/** A sentence to append when `word` looks like a slip for one of `known`, else nothing. */
export function didYouMean(word: string, known: readonly string[]): string {
  if (word.length > SHOWN_CHARACTERS || !/\w/.test(word)) return '';
  const typed = word.toLowerCase();
  const [best] = known
    .filter((name) => /\w/.test(name))
    .map((name) => ({ name, edits: distance(typed, name) }))
    .filter(
      ({ name, edits }) => edits <= Math.ceil(name.length / 3) || (typed.length > 3 && name.includes(typed)),
    )
    .sort((a, b) => a.edits - b.edits);
  return best ? ` Did you mean ${show(best.name)}?` : '';
}

/** The word itself when it is one of `known`; otherwise reports what was expected. */
export function choose<Choice extends string>(
  word: Text,
  known: readonly Choice[],
  what: string,
  problems: Problems,
): Choice | undefined {
  return (
    known.find((choice) => choice === word.image) ??
    problems.add(
      word,
      `Unknown ${what} ${show(word.image)}: expected ${oneOf(known.map(show))}.${didYouMean(word.image, known)}`,
    )
  );
}
