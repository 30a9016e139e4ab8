import { diffWordsWithSpace } from 'diff';
import { useDeferredValue, useMemo } from 'react';
import type { ReactNode } from 'react';
import { Text } from './text.js';

/** Past this much work the whole text counts as replaced, so that typing stays quick. */
const MOST_EDITS = 600;
const CONTEXT = 90;

/** The ends of a long unchanged stretch, which the field itself shows whole. */
function context(text: string, isFirst: boolean, isLast: boolean): string {
  const characters = [...text];
  if (characters.length < 3 * CONTEXT) return text;
  const head = isFirst ? '' : `${characters.slice(0, CONTEXT).join('')} `;
  return `${head}…${isLast ? '' : ` ${characters.slice(-CONTEXT).join('')}`}`;
}

export function WordDiff({ before, after }: { before: string; after: string }): ReactNode {
  const settled = useDeferredValue(after);
  const parts = useMemo(
    () =>
      diffWordsWithSpace(before, settled, { maxEditLength: MOST_EDITS }) ?? [
        { value: before, removed: true, added: false },
        { value: settled, removed: false, added: true },
      ],
    [before, settled],
  );
  return (
    <div className="prose word-diff" dir="auto">
      {parts.map(({ value, added, removed }, index) => {
        const Tag = added ? 'ins' : removed ? 'del' : 'span';
        const text = Tag === 'span' ? context(value, index === 0, index === parts.length - 1) : value;
        return (
          <Tag key={index}>
            <Text>{Tag === 'span' ? text : text.replaceAll('\n', '↵\n')}</Text>
          </Tag>
        );
      })}
    </div>
  );
}
