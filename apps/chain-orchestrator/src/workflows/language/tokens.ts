import type { IToken, TokenType } from 'chevrotain';
import { createToken, Lexer } from './chevrotain.js';
import { LIMITS } from './limits.js';
import { type Problems, show } from './problems.js';

const category = (name: string, label: string): TokenType => createToken({ name, label, pattern: Lexer.NA });

/** Any bare word, keywords included. */
export const Word = category('Word', 'a name');
export const Scalar = category('Scalar', 'a value (text in double quotes, a number, true or false)');

const keyword = (word: string, ...categories: TokenType[]): TokenType =>
  createToken({
    name: word,
    label: show(word),
    pattern: new RegExp(`${word}(?!\\w)`),
    categories: [Word, ...categories],
  });
const mark = (name: string, pattern: string): TokenType =>
  createToken({ name, label: show(pattern), pattern });

// In the order in which the lexer tries them.
export const T = {
  Space: createToken({ name: 'Space', pattern: /\s+/, group: Lexer.SKIPPED }),
  Comment: createToken({ name: 'Comment', pattern: /(?:#|\/\/)[^\r\n]*/, group: Lexer.SKIPPED }),
  String: createToken({
    name: 'String',
    label: 'text in double quotes',
    // eslint-disable-next-line no-control-regex -- JSON has no raw control characters in strings.
    pattern: /"(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*"/,
    categories: Scalar,
  }),
  Number: createToken({
    name: 'Number',
    label: 'a number',
    pattern: /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/,
    categories: Scalar,
  }),
  Version: createToken({
    name: 'Version',
    label: 'a version such as v1',
    pattern: /v\d+(?!\w)/,
    categories: Word,
  }),
  New: keyword('new'),
  Workflow: keyword('workflow'),
  Then: keyword('then'),
  Call: keyword('call'),
  Ask: keyword('ask'),
  End: keyword('end'),
  Continue: keyword('continue'),
  As: keyword('as'),
  WorkUnit: keyword('work_unit'),
  Payload: keyword('payload'),
  Until: keyword('until'),
  State: keyword('state'),
  Deadline: keyword('deadline'),
  On: keyword('on'),
  And: keyword('and'),
  Or: keyword('or'),
  True: keyword('true', Scalar),
  False: keyword('false', Scalar),
  Null: keyword('null', Scalar),
  Name: createToken({ name: 'Name', pattern: /[A-Za-z_]\w*/, categories: Word }),
  Operator: createToken({
    name: 'Operator',
    label: 'a comparison (==, !=, <, <=, > or >=)',
    pattern: /[=!<>]=|[<>]/,
  }),
  Equals: mark('Equals', '='),
  Comma: mark('Comma', ','),
  Colon: mark('Colon', ':'),
  OpenRound: mark('OpenRound', '('),
  CloseRound: mark('CloseRound', ')'),
  OpenSquare: mark('OpenSquare', '['),
  CloseSquare: mark('CloseSquare', ']'),
  OpenCurly: mark('OpenCurly', '{'),
  CloseCurly: mark('CloseCurly', '}'),
};

export const VOCABULARY = [Word, Scalar, ...Object.values(T)];

const lexer = new Lexer(VOCABULARY, { positionTracking: 'onlyOffset', recoveryEnabled: false });

const CURLY_QUOTE = /[“”„‟‘’«»]/;
const UNDECODED = /[\uFFFD\p{Cs}]/u;
const SAVE_AS_UTF8 = 'This is not UTF-8 text. Save the file as UTF-8.';

export function tokenize(source: string, problems: Problems): IToken[] | undefined {
  const { tokens, errors } = lexer.tokenize(source);
  if (errors[0]) return reportStrayCharacter(source, errors[0].offset, problems);

  // Checked before parsing, since the parser recurses into each bracket.
  let depth = 0;
  for (const token of tokens) {
    if ('([{'.includes(token.image)) depth++;
    if (')]}'.includes(token.image)) depth--;
    if (depth > LIMITS.nesting) return problems.add(token, `Brackets nest at most ${LIMITS.nesting} deep.`);
    if (UNDECODED.test(token.image)) return problems.add(token, SAVE_AS_UTF8);
  }
  return tokens;
}

function reportStrayCharacter(source: string, offset: number, problems: Problems): undefined {
  const [character = ''] = source.slice(offset, offset + 2);
  const lineStart = Math.max(source.lastIndexOf('\n', offset), source.lastIndexOf('\r', offset)) + 1;
  const [line = ''] = source.slice(lineStart).split(/[\r\n]/, 1);
  // A curly closing quote lets its string run on, so the lexer stops at some other quote of that line.
  const inLine = character === '"' ? line.search(CURLY_QUOTE) : -1;
  if (inLine >= 0 || CURLY_QUOTE.test(character)) {
    return problems.add(
      { startOffset: inLine >= 0 ? lineStart + inLine : offset },
      'This is a curly quote, as word processors type them. Expected a straight double quote (").',
    );
  }
  return problems.add({ startOffset: offset }, explain(character));
}

function explain(character: string): string {
  if (character === '\0' || UNDECODED.test(character)) return SAVE_AS_UTF8;
  if (character === '"') {
    return 'Expected a closing double quote on this line. Inside text, write a backslash as \\\\ and a tab as \\t.';
  }
  if (character === "'") return 'Expected a double quote ("): text does not go in single quotes.';
  if ('&|!'.includes(character)) return 'Expected `and` or `or` between comparisons, and `!=` for "is not".';
  if ('.%'.includes(character))
    return `Unexpected ${show(character)}. Write numbers like 0.8 and versions like v2.`;
  const code = (character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0');
  const shown = /\p{C}/u.test(character) ? 'invisible character' : show(character);
  return `Unexpected ${shown} (U+${code}): expected a word, a number, a bracket or text in double quotes.`;
}
