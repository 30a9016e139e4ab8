import type { Field } from '@countersign/contracts';
import type { ExactJson } from '@countersign/contracts/json';
import { memo } from 'react';
import type { ReactNode } from 'react';
import { JsonView } from '../content/json-view.js';
import { Markdown } from '../content/markdown.js';
import { Media } from '../content/media.js';
import { OutsideLink } from '../content/outside-link.js';
import { Prose } from '../content/text.js';
import { textOf, typeOf } from './edits.js';

/** The value is what gets approved, so it stands beside any label that does not spell it. */
export function optionsOf({ options = [] }: Field): { value: string; label: string }[] {
  return options.map((option) => {
    const { value, label = value } = typeof option === 'string' ? { value: option, label: option } : option;
    const spellsIt = label.toLowerCase() === value.toLowerCase().replaceAll('_', ' ') || label === value;
    return { value, label: spellsIt ? label : `${label} (${value})` };
  });
}

export const FieldValue = memo(function FieldValue({
  field,
  value,
}: {
  field: Field;
  value: ExactJson | undefined;
}): ReactNode {
  const type = typeOf(field, value);
  const text = textOf(type, value);
  if (value === undefined || text === '')
    return (
      <p className="muted">
        {value === undefined ? 'Not given' : value.kind === 'null' ? 'No value (null)' : 'Empty'}
      </p>
    );
  switch (type) {
    case 'json':
      return <JsonView value={value} />;
    case 'markdown':
      return <Markdown>{text}</Markdown>;
    case 'image':
    case 'video':
      return <Media kind={type} address={text} />;
    case 'url':
      return <OutsideLink address={text} />;
    case 'boolean':
      return <p>{text === 'true' ? 'Yes' : 'No'}</p>;
    default:
      return <Prose>{optionsOf(field).find((option) => option.value === text)?.label ?? text}</Prose>;
  }
});
