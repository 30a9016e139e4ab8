import type * as Chevrotain from 'chevrotain';

// The package's entry point loads all 640 files of lodash-es, which adds a third of a second to every start.
// Its own one-file build is published beside it, but is missing from its `exports`.
const bundle = new URL('../chevrotain.mjs', import.meta.resolve('chevrotain')).href;

export const { createToken, EmbeddedActionsParser, EOF, Lexer, tokenLabel } = (await import(
  bundle
)) as typeof Chevrotain;
