import type { Field } from '@countersign/contracts';
import type { ExactJson } from '@countersign/contracts/json';
import type { ReactNode } from 'react';
import { Badge } from '../ui/index.js';
import type { Edits, Typed } from './edits.js';
import { FieldRow, Locked } from './field-row.js';
import './fields.css';

interface FieldListProps extends Partial<Edits> {
  fields: Field[];
  payload: ExactJson;
  /** Without it, everything is read-only. */
  editing?: { typed: Typed; onType: (name: string, text: string | undefined) => void };
}

/** The template's fields in its order, then every other key of the payload: those are approved too. */
export function withExtraKeys(fields: Field[], ...payloads: ExactJson[]): Field[] {
  const names = new Set(payloads.flatMap(({ members }) => [...members.keys()]));
  for (const { name } of fields) names.delete(name);
  const locked = { type: 'text', editable: false, readonly: true, required: false } as const;
  return [...fields, ...[...names].map((name) => ({ name, label: name, ...locked }))];
}

export function FieldList({ fields, payload, changes, problems, editing }: FieldListProps): ReactNode {
  const anyEditable = editing && fields.some(({ editable }) => editable);
  return (
    <div className="field-list">
      {withExtraKeys(fields, payload).map((field, index) => (
        <FieldRow
          key={field.name}
          field={field}
          value={payload.members.get(field.name)}
          changed={changes?.get(field.name)}
          problem={problems?.get(field.name)}
          editing={
            editing && field.editable
              ? { typed: editing.typed.get(field.name), onType: (text) => editing.onType(field.name, text) }
              : undefined
          }
          note={
            index >= fields.length ? (
              <Badge tone="warn">Not in the template</Badge>
            ) : (
              anyEditable && !field.editable && <Locked />
            )
          }
        />
      ))}
    </div>
  );
}
