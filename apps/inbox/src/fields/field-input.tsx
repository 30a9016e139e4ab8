import type { Field, FieldType } from '@countersign/contracts';
import type { ComponentProps, ReactNode } from 'react';
import { spellHidden } from '../content/hidden-characters.js';
import { Input, Segmented, Select, TextArea } from '../ui/index.js';
import { withLineBreaksOf } from './edits.js';
import { optionsOf } from './field-value.js';

const YES_OR_NO = [
  { value: 'true', label: 'Yes' },
  { value: 'false', label: 'No' },
];

interface FieldInputProps extends Pick<
  ComponentProps<'input'>,
  'id' | 'autoFocus' | 'aria-invalid' | 'aria-describedby'
> {
  field: Field;
  type: FieldType;
  original: string;
  text: string;
  onChange: (text: string) => void;
}

export function FieldInput({ field, type, original, text, onChange, ...shared }: FieldInputProps): ReactNode {
  const control = {
    ...shared,
    value: text,
    onChange: ({ target }: { target: { value: string } }) =>
      onChange(withLineBreaksOf(original, target.value)),
  };
  const offered =
    type === 'boolean' ? YES_OR_NO : type === 'select' || type === 'buttons' ? optionsOf(field) : [];
  if (offered.length > 0) {
    // A control cannot show a value that is not among its choices.
    const unlisted =
      original === '' || offered.some(({ value }) => value === original)
        ? []
        : [{ value: original, label: original }];
    const options = [...offered, ...unlisted].map(({ value, label }) => ({
      value,
      label: spellHidden(label),
    }));
    if (type !== 'select')
      return <Segmented label={field.label} value={text} options={options} onChange={onChange} />;
    return (
      <Select {...control}>
        {(!field.required || text === '') && <option value="">Not chosen</option>}
        {options.map(({ value, label }) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </Select>
    );
  }
  // A date picker would drop a time or a zone, and a number input would round.
  if (type === 'date')
    return <Input {...control} type={/^(\d{4}-\d\d-\d\d)?$/.test(original) ? 'date' : 'text'} />;
  return (
    <TextArea
      {...control}
      // For browsers that cannot fit a text area to its content.
      rows={text.split('\n').length + Math.floor(text.length / 45)}
      dir="auto"
      className={type === 'json' ? 'mono' : undefined}
      spellCheck={type === 'text' || type === 'markdown'}
    />
  );
}
