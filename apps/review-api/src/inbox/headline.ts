import type { ExactJson, Field, Members, QueueRow } from '@countersign/contracts';

export type Headline = Pick<QueueRow, 'title' | 'excerpt'>;

const TITLE_KEY = /^(title|subject|headline|name|summary)$/i;
const LONGEST = 200;

function textOf(value: ExactJson | undefined): string {
  if (value?.kind !== 'string') return '';
  return (value.approximate as string)
    .slice(0, 4 * LONGEST)
    .replace(/[\t\n\r ]+/g, ' ')
    .trim();
}

const clipped = (text: string): string =>
  // Copied, since a slice would keep the whole payload in memory.
  Buffer.from(text.length > LONGEST ? `${text.slice(0, LONGEST)}…` : text).toString();

/** What tells a review from its neighbours. Most requests have no title, so the payload lends one. */
export function headline(request: Members, payload: Members, fields: Field[]): Headline {
  const names = [...new Set([...fields.map(({ name }) => name), ...payload.keys()])];
  const texts = names.filter((name) => textOf(payload.get(name)));
  const given = textOf(request.get('title'));
  const lender = given ? undefined : (texts.find((name) => TITLE_KEY.test(name)) ?? texts[0]);
  const rest = names.flatMap((name) => {
    const value = name === lender ? undefined : payload.get(name);
    const field = fields.find((candidate) => candidate.name === name);
    if (value?.kind === 'number') return `${field?.label ?? name} ${value.text}`;
    return (field?.type === 'markdown' ? textOf(value).replace(/#+ |\*\*|`/g, '') : textOf(value)) || [];
  });
  return {
    title: clipped(lender === undefined ? given : textOf(payload.get(lender))),
    excerpt: clipped(textOf(request.get('summary')) || rest.join(' · ')),
  };
}
