import type { ReactNode } from 'react';
import { Page, Section } from '../../shell/page.js';
import { Field, Input, Loaded, TextArea } from '../../ui/index.js';
import { Choice, formatDuration, parseDurations, SettingsForm, splitTyped, textOf } from '../kit/index.js';
import { configure, useProject } from './project.js';
import type { Project } from './project.js';
import { SigningSecret } from './signing-secret.js';
import { Subscriptions } from './subscriptions.js';

const SIGNATURE_FORMS: Record<Project['signature_form'], string> = {
  both: 'Both forms',
  standard: 'Standard Webhooks alone',
  gatewerk: 'Gatewerk’s form alone',
};

function saveRules(form: FormData): Promise<unknown> {
  return configure({
    callback_hosts: splitTyped(textOf(form, 'hosts'), /[\s,;]/),
    extra_retry_seconds: parseDurations(textOf(form, 'retries')),
    signature_form: form.get('signature_form') as Project['signature_form'],
  });
}

export default function WebhooksPage(): ReactNode {
  return (
    <Page title="Webhooks">
      <Subscriptions />
      <SigningSecret />
      <Section title="Delivery rules" description="They hold for subscriptions and callbacks alike.">
        <Loaded query={useProject()}>
          {({ callback_hosts, extra_retry_seconds, signature_form }) => (
            <SettingsForm saved={[callback_hosts, extra_retry_seconds, signature_form]} save={saveRules}>
              <Field
                label="Further retries"
                hint="Waits after the usual schedule has run out, such as 1h, 6h, 1d."
              >
                <Input
                  name="retries"
                  placeholder="None"
                  defaultValue={extra_retry_seconds.map(formatDuration).join(', ')}
                />
              </Field>
              <Field
                label="Signature header"
                hint="Choose one form only if a receiver compares the whole header."
              >
                <Choice name="signature_form" defaultValue={signature_form} options={SIGNATURE_FORMS} />
              </Field>
              <div className="whole">
                <Field label="Allowed hosts" hint="One per line, such as hooks.example.com or *.example.com.">
                  <TextArea
                    name="hosts"
                    placeholder="Any public host"
                    defaultValue={callback_hosts.join('\n')}
                  />
                </Field>
              </div>
            </SettingsForm>
          )}
        </Loaded>
      </Section>
    </Page>
  );
}
