import type { Field } from '@countersign/contracts';
import type { ExactJson } from '@countersign/contracts/json';
import { EyeOff, Lock, Undo2 } from 'lucide-react';
import { useId, useMemo, useState } from 'react';
import type { ReactNode } from 'react';
import { hasHidden } from '../content/hidden-characters.js';
import { canRender } from '../content/markdown.js';
import { Prose, Text } from '../content/text.js';
import { WordDiff } from '../content/word-diff.js';
import { Badge, Button } from '../ui/index.js';
import { textOf, typeOf } from './edits.js';
import { FieldInput } from './field-input.js';
import { FieldValue } from './field-value.js';

export interface FieldRowProps {
  field: Field;
  /** What was submitted. */
  value: ExactJson | undefined;
  /** What the reviewer has made of it, if that differs. */
  changed?: ExactJson;
  problem?: string;
  /** Present while it can be edited. `undefined` goes back to what was submitted. */
  editing?: { typed: string | undefined; onType: (text: string | undefined) => void };
  note?: ReactNode;
}

const MARKUP = /[*_`#[<>|~&\\]|^\s*(-|\+|=|\d+[.)])/m;
const PREVIEWED = ['url', 'image', 'video'];

export function FieldRow({ field, value, changed, problem, editing, note }: FieldRowProps): ReactNode {
  const id = useId();
  const [sourceOpen, setSourceOpen] = useState(false);
  const type = typeOf(field, value);
  // A keystroke in any field renders every row, and a value may be a megabyte.
  const original = useMemo(() => textOf(type, value), [type, value]);
  const current = changed ?? value;
  const text = editing?.typed ?? (changed ? textOf(type, changed) : original);
  const concealing = useMemo(() => hasHidden(text), [text]);
  // An input can neither format nor mark, so such a value is read first and opened on request.
  const readFirst =
    useMemo(() => hasHidden(original), [original]) ||
    (type === 'markdown' ? MARKUP.test(original) : PREVIEWED.includes(type) && original.startsWith('data:'));
  const inInput = editing && (sourceOpen || !readFirst);
  const canOpen =
    readFirst &&
    (editing !== undefined || (type === 'markdown' ? canRender(text) : PREVIEWED.includes(type)));
  return (
    <div
      className="review-field"
      role="group"
      aria-labelledby={`${id}-label`}
      data-type={type}
      data-editable={editing && ''}
    >
      <div className="row wrap field-heading">
        <span id={`${id}-label`} className="field-label" title={field.name}>
          <label htmlFor={id}>
            <Text>{field.label}</Text>
          </label>
        </span>
        {note}
        {changed && <Badge tone="accent">Edited</Badge>}
        {concealing && (
          <Badge tone="warn" icon={EyeOff}>
            Hidden characters
          </Badge>
        )}
        <span className="grow" />
        {editing?.typed !== undefined && (
          <Button variant="ghost" compact icon={Undo2} onClick={() => editing.onType(undefined)}>
            Revert
          </Button>
        )}
        {canOpen && (
          <Button
            variant="ghost"
            compact
            data-opens={editing && !sourceOpen ? '' : undefined}
            onClick={() => setSourceOpen(!sourceOpen)}
          >
            {sourceOpen ? 'Preview' : editing ? 'Edit' : 'Source'}
          </Button>
        )}
      </div>
      {inInput && (
        <FieldInput
          id={id}
          autoFocus={sourceOpen}
          aria-invalid={problem !== undefined}
          aria-describedby={problem && `${id}-problem`}
          {...{ field, type, original, text }}
          onChange={(typed) => editing.onType(typed === original ? undefined : typed)}
        />
      )}
      {inInput ? (
        (concealing && <Prose>{text}</Prose>) ||
        (PREVIEWED.includes(type) && text && !problem && <FieldValue field={field} value={current} />)
      ) : (
        <div className="field-value" onDoubleClick={editing && (() => setSourceOpen(true))}>
          {sourceOpen ? <Prose>{text}</Prose> : <FieldValue field={field} value={current} />}
        </div>
      )}
      {problem && (
        <p id={`${id}-problem`} className="field-error" data-problem>
          {problem}
        </p>
      )}
      {changed && original !== '' && <WordDiff before={original} after={textOf(type, changed)} />}
    </div>
  );
}

export function Locked(): ReactNode {
  return <Lock className="muted" role="img" aria-label="Locked" aria-hidden={false} />;
}
