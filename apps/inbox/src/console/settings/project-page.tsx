import type { ReactNode } from 'react';
import { Page, Section } from '../../shell/page.js';
import { Button, Field, Input, Loaded } from '../../ui/index.js';
import { CommandDialog, counted, SettingsForm, textOf, useDialog } from '../kit/index.js';
import { PolicyFields, readPolicy } from '../templates/policy-fields.js';
import { configure, useProject } from './project.js';
import { Projects } from './projects.js';

function Retention({ days }: { days: number | null }): ReactNode {
  const [dialog, open] = useDialog();
  const change = (close: () => void): ReactNode => (
    <CommandDialog
      title="Change the retention period"
      action="Set the period"
      danger
      run={(form) =>
        configure({ retention_days: textOf(form, 'days') ? Number(textOf(form, 'days')) : null })
      }
      done={() => 'Saved'}
      onClose={close}
    >
      <Field label="Days to keep content" hint="Leave it empty to keep content for ever.">
        <Input name="days" type="number" min={1} max={36_500} defaultValue={days ?? ''} />
      </Field>
      <p>Reviews that were settled longer ago than this are erased at once. Erasure cannot be undone.</p>
    </CommandDialog>
  );
  return (
    <Section
      title="Retention"
      description="Erasure removes payloads, edits, comments and webhook bodies. Who decided what stays in the log."
    >
      <div className="card row">
        <p className="grow">
          {days === null
            ? 'Content is kept for ever.'
            : `Content is erased ${counted(days, 'day')} after its review is settled.`}
        </p>
        <Button onClick={() => open(change)}>Change</Button>
      </div>
      {dialog}
    </Section>
  );
}

export default function ProjectPage(): ReactNode {
  return (
    <Page title="Project">
      <Loaded query={useProject()}>
        {({ id, name, default_policy, retention_days }) => (
          <>
            <Section title="General">
              <SettingsForm saved={name} save={(form) => configure({ name: textOf(form, 'name') })}>
                <Field label="Name">
                  <Input name="name" required defaultValue={name} />
                </Field>
                <Field label="Project ID">
                  <Input readOnly value={id} />
                </Field>
              </SettingsForm>
            </Section>
            <Section
              title="Default policy"
              description="For reviews that name no template. A change also applies to those that are waiting."
            >
              <SettingsForm
                saved={default_policy}
                save={(form) => configure({ default_policy: readPolicy(form) })}
              >
                <PolicyFields policy={default_policy} />
              </SettingsForm>
            </Section>
            <Retention days={retention_days} />
            <Projects />
          </>
        )}
      </Loaded>
    </Page>
  );
}
