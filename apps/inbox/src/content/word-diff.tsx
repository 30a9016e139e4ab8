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

type Part = { value: string; added?: boolean; removed?: boolean };

/** Changes with only a space between them are joined, so that a rewritten phrase reads as one. */
function phrases(before: string, after: string): Part[] {
  const words: Part[] = diffWordsWithSpace(before, after, { maxEditLength: MOST_EDITS }) ?? [
    { value: before, removed: true },
    { value: after, added: true },
  ];
  const parts: Part[] = [];
  let [gone, come] = ['', ''];
  for (const [index, { value, added, removed }] of [...words, { value: '' }].entries()) {
    const joins =
      !added && !removed && value === ' ' && gone !== '' && come !== '' && index < words.length - 1;
    if (removed || joins) gone += value;
    if (added || joins) come += value;
    if (added || removed || joins) continue;
    parts.push({ value: gone, removed: true }, { value: come, added: true }, { value });
    [gone, come] = ['', ''];
  }
  return parts.filter(({ value }) => value !== '');
}

export function WordDiff({ before, after }: { before: string; after: string }): ReactNode {
  const settled = useDeferredValue(after);
  const parts = useMemo(() => phrases(before, settled), [before, settled]);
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
