import type { ReactNode } from 'react';
import { useApi } from '../../api/index.js';
import { Page, Section } from '../../shell/page.js';
import { Badge, Button, Field, Input, Loaded, Table } from '../../ui/index.js';
import { CommandDialog, Named, textOf, useDialog } from '../kit/index.js';
import { configure } from './project.js';

const OCCASIONS = [
  { when: 'A review is assigned', who: 'The assignee, or those who hold the role' },
  { when: 'A review is escalated', who: 'The new assignee' },
  { when: 'A delivery fails for good', who: 'Administrators, at most once an hour' },
  { when: 'A veto cannot be delivered', who: 'Administrators, at most once an hour' },
];

function Channel(props: { name: string; on: boolean; detail: string; children?: ReactNode }): ReactNode {
  return (
    <div className="card row wrap" role="group" aria-label={props.name}>
      <div className="grow">
        <Named detail={props.detail}>
          {props.name} <Badge tone={props.on ? 'good' : 'neutral'}>{props.on ? 'On' : 'Off'}</Badge>
        </Named>
      </div>
      {props.children}
    </div>
  );
}

function Slack({ connected }: { connected: boolean }): ReactNode {
  const [dialog, open] = useDialog();
  const connect = (close: () => void): ReactNode => (
    <CommandDialog
      title="Connect Slack"
      action="Save"
      run={(form) => configure({ slack_webhook_url: textOf(form, 'url') })}
      done={() => 'Slack is connected'}
      onClose={close}
    >
      <Field label="Incoming webhook URL" hint="It is stored sealed, and is not shown again.">
        <Input
          name="url"
          type="url"
          required
          autoComplete="off"
          placeholder="https://hooks.slack.com/services/…"
        />
      </Field>
    </CommandDialog>
  );
  const disconnect = (close: () => void): ReactNode => (
    <CommandDialog
      title="Disconnect Slack?"
      action="Disconnect"
      danger
      run={() => configure({ slack_webhook_url: null })}
      done={() => 'Slack is disconnected'}
      onClose={close}
    >
      <p>To connect it again, you will need the webhook’s URL.</p>
    </CommandDialog>
  );
  return (
    <Channel name="Slack" on={connected} detail="Posts every notification to one channel.">
      <Button onClick={() => open(connect)}>{connected ? 'Replace' : 'Connect'}</Button>
      {connected && <Button onClick={() => open(disconnect)}>Disconnect</Button>}
      {dialog}
    </Channel>
  );
}

export default function NotificationsPage(): ReactNode {
  return (
    <Page title="Notifications">
      <Section
        title="Channels"
        description="A notification links to its review. It never holds the payload or the title."
      >
        <Loaded query={useApi<{ email: boolean; slack: boolean }>('/settings/notifications')}>
          {({ email, slack }) => (
            <>
              <Channel name="Email" on={email} detail="Set for the whole installation, with SMTP_URL." />
              <Slack connected={slack} />
            </>
          )}
        </Loaded>
      </Section>
      <Section title="What is sent">
        <Table
          label="Notifications"
          rows={OCCASIONS}
          rowKey={({ when }) => when}
          columns={[
            { header: 'When', cell: ({ when }) => when },
            { header: 'Email goes to', cell: ({ who }) => who },
          ]}
        />
      </Section>
    </Page>
  );
}
