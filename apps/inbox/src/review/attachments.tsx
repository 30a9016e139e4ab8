import type { ExactJson } from '@countersign/contracts/json';
import { Paperclip } from 'lucide-react';
import type { ReactNode } from 'react';
import { prettyJson, stringOf } from '../content/json.js';
import { Media } from '../content/media.js';
import { OutsideLink } from '../content/outside-link.js';
import { Prose, Text } from '../content/text.js';
import { Section } from '../shell/page.js';

const PATTERNS = {
  image: /\bimage(\/|$)|\.(png|jpe?g|gif|webp|avif|svg)(\?|$)/im,
  video: /\bvideo(\/|$)|\.(mp4|webm|mov)(\?|$)/im,
};

/** An attachment may have any shape. Its address and name are picked out, and the rest is listed. */
function Attachment({ item }: { item: ExactJson }): ReactNode {
  const rest = new Map(item.members);
  const take = (...names: string[]): string | undefined => {
    const name = names.find((candidate) => stringOf(rest.get(candidate)));
    const text = stringOf(rest.get(name ?? ''));
    return name && rest.delete(name) ? text : undefined;
  };
  const address = stringOf(item) ?? take('url', 'href', 'src');
  const name = take('name', 'filename', 'title', 'label');
  const listed = [...rest].map(([key, value]) => `${key}: ${stringOf(value) ?? prettyJson(value)}`);
  const hints = [address, name, ...listed].join('\n');
  const kind = (['image', 'video'] as const).find((candidate) => PATTERNS[candidate].test(hints));
  return (
    <li className="attachment">
      <Paperclip className="muted" />
      <div className="grow field">
        {name && (
          <strong>
            <Text>{name}</Text>
          </strong>
        )}
        {address &&
          (kind ? (
            <Media kind={kind} address={address} description={name} />
          ) : (
            <OutsideLink address={address} />
          ))}
        <div className="muted small">
          <Prose>{item.kind === 'object' || address ? listed.join(' · ') : prettyJson(item)}</Prose>
        </div>
      </div>
    </li>
  );
}

export function Attachments({ items }: { items: readonly ExactJson[] }): ReactNode {
  return (
    items.length > 0 && (
      <Section title="Attachments">
        <ul className="plain-list field">
          {items.map((item, index) => (
            <Attachment key={index} item={item} />
          ))}
        </ul>
      </Section>
    )
  );
}
