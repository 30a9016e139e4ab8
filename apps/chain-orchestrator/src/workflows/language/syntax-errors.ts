import type { IParserErrorMessageProvider, IToken, TokenType } from 'chevrotain';
import { EOF, tokenLabel } from './chevrotain.js';
import { didYouMean, oneOf, show } from './problems.js';
import { Scalar, T, Word } from './tokens.js';

const AFTER_A_STEP = [T.Then, T.As, T.WorkUnit, T.Payload, T.Until, T.Deadline, T.On];

// When a repetition stops, the parser asks only for the closing bracket. These would have done too:
// one list for where an item is due, and one for after an item.
const INSTEAD_OF_CLOSING: Record<string, { item: TokenType[]; after: TokenType[] }> = {
  settings: { item: [Word], after: [T.Comma] },
  list: { item: [Scalar], after: [T.Comma] },
  object: { item: [T.String], after: [T.Comma] },
  test: { item: [Word], after: [T.And, T.Or] },
  branch: { item: [T.Then], after: AFTER_A_STEP },
};
const BEFORE_AN_ITEM = [T.OpenRound, T.OpenSquare, T.OpenCurly, T.Comma];
const CLOSERS = [T.CloseRound, T.CloseSquare, T.CloseCurly];

function expected(types: TokenType[], found: IToken | undefined): string {
  const choices = oneOf(types.map(tokenLabel));
  if (!found || found.tokenType === EOF) return `Expected ${choices}, but the workflow ends here.`;
  const keywords = types.filter((type) => tokenLabel(type) === show(type.name)).map(({ name }) => name);
  return `Expected ${choices}, but found ${show(found.image)}.${didYouMean(found.image, keywords)}`;
}

export const syntaxErrors: IParserErrorMessageProvider = {
  buildMismatchTokenMessage({ expected: type, actual, previous, ruleName }) {
    const instead = CLOSERS.includes(type) ? INSTEAD_OF_CLOSING[ruleName] : undefined;
    const others = BEFORE_AN_ITEM.includes(previous.tokenType) ? instead?.item : instead?.after;
    return expected([...(others ?? []), type], actual);
  },
  buildNotAllInputParsedMessage: ({ firstRedundant }) => expected(AFTER_A_STEP, firstRedundant),
  buildNoViableAltMessage: ({ expectedPathsPerAlt, actual }) =>
    expected(expectedPathsPerAlt.flat(2), actual[0]),
  buildEarlyExitMessage: ({ expectedIterationPaths, actual }) =>
    expected(expectedIterationPaths.flat(), actual[0]),
};
