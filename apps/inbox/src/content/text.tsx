import type { ReactNode } from 'react';
import { codePoints, spellHidden, splitHidden } from './hidden-characters.js';
import './text.css';

/** Past this many, marks are spelled out in the text instead, which costs the browser far less. */
const MOST_MARKS = 2000;

/** Text from an agent or a person. Whatever cannot be seen is replaced by its code point, so it cannot reorder the rest. */
export function Text({ children }: { children: string }): ReactNode {
  const runs = splitHidden(children);
  if (runs.length > MOST_MARKS) return spellHidden(children);
  return runs.map(({ text, hidden }, index) =>
    hidden ? (
      <mark
        key={index}
        className="hidden-character"
        title="A character that is invisible or changes the direction of text"
      >
        {codePoints(text)}
      </mark>
    ) : (
      text
    ),
  );
}

/** Keeps line breaks and spaces, and wraps a line of any length. */
export function Prose({ children }: { children: string }): ReactNode {
  return (
    <div className="prose" dir="auto">
      <Text>{children}</Text>
    </div>
  );
}
