import type { Field, FieldType } from '@countersign/contracts';
import { ExactJson } from '@countersign/contracts/json';
import type { ReactNode } from 'react';
import { Prose, Text } from '../../content/text.js';
import { FieldList } from '../../fields/field-list.js';
import { Section } from '../../shell/page.js';
import { Facts, Notice } from '../../ui/index.js';
import { formatDuration, Tags } from '../kit/index.js';
import { optionValue } from './row-editors.js';
import type { Template } from './template.js';

const SAMPLES: Record<Exclude<FieldType, 'select' | 'buttons'>, unknown> = {
  text: 'Text from the agent',
  markdown: 'Text from the agent, with **emphasis** and `code`.',
  number: 1250,
  boolean: true,
  date: '2030-01-31',
  url: 'https://example.com/page',
  image: 'https://example.com/picture.png',
  video: 'https://example.com/clip.mp4',
  json: { items: [1, 2] },
};

function sampleOf({ type, options: [first = ''] = [] }: Field): unknown {
  return type === 'select' || type === 'buttons' ? optionValue(first) : SAMPLES[type];
}

/** The reviewer's own form, over made-up values. */
export function Preview({ template }: { template: Template }): ReactNode {
  const { name, instructions, actions, allow_request_changes, undo_seconds, rejection_reasons } = template;
  const fields = template.fields
    .filter(
      (field, index, all) => field.name && all.findIndex((other) => other.name === field.name) === index,
    )
    .map((field) => ({
      ...field,
      label: field.label || field.name,
      editable: field.editable && template.approval_behavior === 'review_and_edit',
    }));
  const payload = ExactJson.of(Object.fromEntries(fields.map((field) => [field.name, sampleOf(field)])));
  const offered = actions.filter(({ kind }) => kind !== 'iteration' || allow_request_changes);
  const addsChanges = allow_request_changes && !actions.some(({ kind }) => kind === 'iteration');
  return (
    <Section title="Preview" description="What a reviewer sees, with made-up values.">
      {template.auto_approve && (
        <Notice tone="warn">Nobody will see this: every review is approved at once.</Notice>
      )}
      <div className="card stack template-preview">
        <h3>
          <Text>{name || 'Untitled'}</Text>
        </h3>
        {instructions && (
          <Notice>
            <Prose>{instructions}</Prose>
          </Notice>
        )}
        {fields.length === 0 && <p className="muted">Give a field a key to see it here.</p>}
        <FieldList
          fields={fields}
          payload={payload}
          editing={{ typed: new Map(), onType: () => undefined }}
        />
        <div className="row wrap">
          {offered.map(({ id, label, decision_value }, index) => (
            <span key={index} className={decision_value === 'approved' ? 'button primary' : 'button'}>
              <Text>{label || id || 'Untitled'}</Text>
            </span>
          ))}
          {addsChanges && <span className="button">Request changes</span>}
        </div>
        <Facts
          facts={[
            ['Undo', undo_seconds > 0 && `For ${formatDuration(undo_seconds)} after deciding`],
            ['Feedback', template.feedback_mode === 'required' && 'Required on a rejection'],
            ['Reasons', rejection_reasons.length > 0 && <Tags>{rejection_reasons}</Tags>],
          ]}
        />
      </div>
    </Section>
  );
}
