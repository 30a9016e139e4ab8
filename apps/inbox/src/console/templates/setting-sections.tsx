import { PRIORITIES } from '@countersign/contracts/names';
import type { ReactNode } from 'react';
import { prettyJson } from '../../content/json.js';
import { Section } from '../../shell/page.js';
import { Checkbox, Field, Input, TextArea } from '../../ui/index.js';
import { Choice, formatDuration, labelsOf } from '../kit/index.js';
import { PolicyFields } from './policy-fields.js';
import { ALLOWANCES } from './template.js';
import type { Template } from './template.js';

const STATUSES = { active: 'Active', draft: 'Draft', inactive: 'Inactive' };
const AT_DEADLINE = { '': 'It expires', auto_reject: 'It is rejected', auto_approve: 'It is approved' };
const CHAIN_EXAMPLE = '{ "steps": [{ "id": "lead", "assignee": { "kind": "role", "role": "reviewer" } }] }';

export function Basics({ template }: { template: Template }): ReactNode {
  return (
    <Section title="Basics">
      <div className="field-grid">
        <Field label="Name">
          <Input name="name" required autoComplete="off" defaultValue={template.name} />
        </Field>
        <Field label="Slug" hint="Agents name the template by this.">
          <Input name="slug" className="mono" required autoComplete="off" defaultValue={template.slug} />
        </Field>
        <Field label="Description">
          <Input name="description" autoComplete="off" defaultValue={template.description ?? ''} />
        </Field>
        <Field label="Status">
          <Choice name="status" options={STATUSES} defaultValue={template.status} />
        </Field>
        <div className="whole">
          <Field label="Instructions for the reviewer">
            <TextArea name="instructions" defaultValue={template.instructions ?? ''} />
          </Field>
        </div>
      </div>
    </Section>
  );
}

export function Rules({ template }: { template: Template }): ReactNode {
  const { assignee, timeout_seconds, timeout_action, max_iterations, chain_config } = template;
  return (
    <>
      <Section title="Policy" description="A change also applies to reviews that are waiting.">
        <div className="field-grid">
          <PolicyFields policy={template} />
        </div>
      </Section>
      <Section title="Routing and deadline">
        <div className="field-grid">
          <Field label="Assignee" hint="An email address, or role:admin.">
            <Input name="assignee" placeholder="Anyone" defaultValue={assignee ?? ''} />
          </Field>
          <Field label="Default priority">
            <Choice
              name="default_priority"
              options={labelsOf(PRIORITIES)}
              defaultValue={template.default_priority}
            />
          </Field>
          <Field label="Deadline" hint="Such as 30m, 4h or 2d.">
            <Input
              name="timeout"
              placeholder="None"
              defaultValue={timeout_seconds ? formatDuration(timeout_seconds) : ''}
            />
          </Field>
          <Field label="At the deadline">
            <Choice name="timeout_action" options={AT_DEADLINE} defaultValue={timeout_action ?? ''} />
          </Field>
          <Field label="Most rounds of changes">
            <Input
              name="max_iterations"
              type="number"
              min={0}
              max={1000}
              placeholder="No limit"
              defaultValue={max_iterations ?? ''}
            />
          </Field>
          <div className="whole">
            <Field label="Approval chain" hint="As JSON. With one, every request goes through its steps.">
              <TextArea
                name="chain_config"
                className="mono"
                spellCheck={false}
                placeholder={CHAIN_EXAMPLE}
                defaultValue={chain_config ? prettyJson(chain_config) : ''}
              />
            </Field>
          </div>
        </div>
      </Section>
      <Section title="What is allowed">
        <div className="field-grid choice-group">
          {Object.entries(ALLOWANCES).map(([name, [label, meaning]]) => (
            <Checkbox key={name} name={name} defaultChecked={template[name as keyof typeof ALLOWANCES]}>
              {label} <span className="muted small">{meaning}</span>
            </Checkbox>
          ))}
        </div>
      </Section>
    </>
  );
}
