import type { Mail } from '../sending/mail-sender.js';

/** A message for people, as plain text. Any of it may come from users, except the link. */
export interface Notice {
  subject: string;
  paragraphs: string[];
  link?: { label: string; url: string };
}

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

function escaped(text: string, special = /[&<>"]/g): string {
  return text.replace(special, (character) => ENTITIES[character] as string);
}

export function asMail({ subject, paragraphs, link }: Notice): Mail {
  const anchor = link ? [`<a href="${escaped(link.url)}">${escaped(link.label)}</a>`] : [];
  return {
    subject,
    text: `${[...paragraphs, ...(link ? [`${link.label}:\n${link.url}`] : [])].join('\n\n')}\n`,
    html: [...paragraphs.map((text) => escaped(text)), ...anchor].map((html) => `<p>${html}</p>`).join('\n'),
  };
}

/** Users' words go in `plain_text` blocks, where Slack makes no mentions, links or emphasis of them. */
export function asSlack({ subject, paragraphs, link }: Notice): object {
  const inert = (text: string): string => escaped(text, /[&<>]/g);
  const words = { type: 'plain_text', text: inert(paragraphs.join('\n')), emoji: false };
  const anchor = link ? [{ type: 'mrkdwn', text: `<${inert(link.url)}|${link.label}>` }] : [];
  return {
    text: inert(subject),
    mrkdwn: false,
    unfurl_links: false,
    blocks: [words, ...anchor].map((text) => ({ type: 'section', text })),
  };
}
