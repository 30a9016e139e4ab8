import type { Action, Field as TemplateField, FieldType, OptionDto } from '@countersign/contracts';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { Checkbox, Field, Input, TextArea } from '../../ui/index.js';
import { Choice, splitTyped } from '../kit/index.js';

const TYPES: Record<FieldType, string> = {
  text: 'Text',
  markdown: 'Markdown',
  number: 'Number',
  boolean: 'Yes or no',
  date: 'Date',
  select: 'Choice, as a list',
  buttons: 'Choice, as buttons',
  url: 'Link',
  image: 'Image',
  video: 'Video',
  json: 'JSON',
};

const EFFECTS = {
  approved: 'Approves',
  rejected: 'Rejects',
  iteration: 'Asks for changes',
  side_effect: 'Only sends an event',
};

export const BLANK_ACTION: Action = { id: '', label: '', kind: 'side_effect' };

export function optionValue(option: string | OptionDto): string {
  return typeof option === 'string' ? option : option.value;
}

interface EditorProps<Item> {
  item: Item;
  change: (changes: Partial<Item>) => void;
}

export function FieldEditor({ item: field, change }: EditorProps<TemplateField>): ReactNode {
  // A choice that was given a label through the API keeps it.
  const [saved] = useState(field);
  const choose = (text: string): void =>
    change({
      options: splitTyped(text).map(
        (value) => saved.options?.find((option) => optionValue(option) === value) ?? value,
      ),
    });
  return (
    <>
      <Field label="Key">
        <Input
          className="mono"
          required
          pattern=".*\S.*"
          value={field.name}
          onChange={({ target }) => change({ name: target.value })}
          onBlur={({ target }) => target.value !== saved.name && change({ name: target.value.trim() })}
        />
      </Field>
      <Field label="Label">
        <Input
          placeholder={field.name}
          value={field.label}
          onChange={({ target }) => change({ label: target.value })}
        />
      </Field>
      <Field label="Type">
        <Choice
          options={TYPES}
          value={field.type}
          onChange={({ target }) => change({ type: target.value as FieldType })}
        />
      </Field>
      {(field.type === 'select' || field.type === 'buttons') && (
        <div className="whole">
          <Field label="Choices" hint="One per line.">
            <TextArea
              required
              defaultValue={field.options?.map(optionValue).join('\n')}
              onChange={({ target }) => choose(target.value)}
            />
          </Field>
        </div>
      )}
      <div className="editor-row-flags">
        <Checkbox
          checked={field.editable}
          onChange={({ target }) => change({ editable: target.checked, readonly: !target.checked })}
        >
          Editable
        </Checkbox>
        <Checkbox checked={field.required} onChange={({ target }) => change({ required: target.checked })}>
          Required
        </Checkbox>
      </div>
    </>
  );
}

export function ActionEditor({ item: action, change }: EditorProps<Action>): ReactNode {
  const setEffect = (effect: keyof typeof EFFECTS): void =>
    change(
      effect === 'approved' || effect === 'rejected'
        ? { kind: 'decision', decision_value: effect }
        : { kind: effect, decision_value: undefined },
    );
  return (
    <>
      <Field label="ID">
        <Input
          className="mono"
          required
          value={action.id}
          onChange={({ target }) => change({ id: target.value.trim() })}
        />
      </Field>
      <Field label="Label">
        <Input
          placeholder={action.id}
          value={action.label}
          onChange={({ target }) => change({ label: target.value })}
        />
      </Field>
      <Field label="Effect">
        <Choice
          options={EFFECTS}
          value={action.decision_value ?? action.kind}
          onChange={({ target }) => setEffect(target.value as keyof typeof EFFECTS)}
        />
      </Field>
      <div className="editor-row-flags">
        <Checkbox
          checked={action.requires_feedback ?? false}
          onChange={({ target }) => change({ requires_feedback: target.checked })}
        >
          Asks why
        </Checkbox>
        <Checkbox
          checked={action.confirmation ?? false}
          onChange={({ target }) => change({ confirmation: target.checked })}
        >
          Confirms first
        </Checkbox>
      </div>
    </>
  );
}
