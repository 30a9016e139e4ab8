import type { Page } from '@countersign/contracts';
import { DEFAULT_CALLBACK_EVENTS, WEBHOOK_EVENTS } from '@countersign/contracts/names';
import { List, Pause, Pencil, Play, Plus, Send, Trash2 } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { api, useApi, useCommand } from '../../api/index.js';
import { Section } from '../../shell/page.js';
import { Badge, Button, Checkbox, Field, Input, Loaded, MenuItem, Table, toast } from '../../ui/index.js';
import { CommandDialog, counted, Group, Named, Nothing, RowMenu, textOf, useDialog } from '../kit/index.js';
import type { OpenDialog } from '../kit/index.js';

interface Subscription {
  id: string;
  url: string;
  events: string[];
  description: string | null;
  enabled: boolean;
  disabled_reason: string | null;
}

const SUBSCRIPTIONS = '/webhooks/subscriptions';
const USUAL_EVENTS = [...DEFAULT_CALLBACK_EVENTS, 'review.veto_delivery_failed'];

function Editor({ saved, onClose }: { saved?: Subscription; onClose: () => void }): ReactNode {
  const events = saved?.events ?? USUAL_EVENTS;
  const [everything, setEverything] = useState(events.includes('*'));
  const save = (form: FormData): Promise<unknown> => {
    const body = {
      url: textOf(form, 'url'),
      description: textOf(form, 'description') || null,
      events: everything ? ['*'] : form.getAll('events'),
    };
    if (body.events.length === 0) throw new Error('Choose at least one event.');
    return saved ? api.put(`${SUBSCRIPTIONS}/${saved.id}`, body) : api.post(SUBSCRIPTIONS, body);
  };
  return (
    <CommandDialog
      title={saved ? 'Edit subscription' : 'New subscription'}
      action={saved ? 'Save' : 'Subscribe'}
      wide
      run={save}
      done={() => 'Saved'}
      onClose={onClose}
    >
      <div className="field-grid">
        <Field label="URL">
          <Input name="url" type="url" required defaultValue={saved?.url} placeholder="https://" />
        </Field>
        <Field label="Description">
          <Input name="description" autoComplete="off" defaultValue={saved?.description ?? ''} />
        </Field>
      </div>
      <Checkbox checked={everything} onChange={({ target }) => setEverything(target.checked)}>
        Send every event, including kinds added later
      </Checkbox>
      {!everything && (
        <Group legend="Events">
          {WEBHOOK_EVENTS.toSorted().map((event) => (
            <Checkbox key={event} name="events" value={event} defaultChecked={events.includes(event)}>
              <code>{event}</code>
            </Checkbox>
          ))}
        </Group>
      )}
    </CommandDialog>
  );
}

function SubscriptionMenu({ saved, open }: { saved: Subscription; open: OpenDialog }): ReactNode {
  const path = `${SUBSCRIPTIONS}/${saved.id}`;
  const deliveries = `/health?subscription_id=${saved.id}`;
  const [, navigate] = useLocation();
  const toggle = useCommand(() => api.put(path, { enabled: !saved.enabled }));
  const test = useCommand(() => api.post<{ id: string }>(`${path}/test`), {
    onSuccess: ({ id }) =>
      toast('Test event queued', { action: <Link href={`/health/deliveries/${id}`}>See the result</Link> }),
  });
  const remove = (close: () => void): ReactNode => (
    <CommandDialog
      title="Delete this subscription?"
      action="Delete"
      danger
      run={() => api.delete(path)}
      done={() => 'Subscription deleted'}
      onClose={close}
    >
      <Named detail="It gets no more events.">{saved.url}</Named>
    </CommandDialog>
  );
  return (
    <RowMenu of={saved.description ?? saved.url}>
      <MenuItem icon={Pencil} onSelect={() => open((close) => <Editor saved={saved} onClose={close} />)}>
        Edit
      </MenuItem>
      <MenuItem icon={Send} onSelect={() => test.mutate()}>
        Send a test event
      </MenuItem>
      <MenuItem icon={List} onSelect={() => navigate(deliveries)}>
        Show deliveries
      </MenuItem>
      <MenuItem icon={saved.enabled ? Pause : Play} onSelect={() => toggle.mutate()}>
        {saved.enabled ? 'Disable' : 'Enable'}
      </MenuItem>
      <MenuItem icon={Trash2} danger onSelect={() => open(remove)}>
        Delete
      </MenuItem>
    </RowMenu>
  );
}

function standing({ enabled, disabled_reason }: Subscription): ReactNode {
  if (enabled) return <Badge tone="good">Enabled</Badge>;
  return (
    <Named detail={disabled_reason}>
      <Badge tone={disabled_reason ? 'bad' : 'neutral'}>Disabled</Badge>
    </Named>
  );
}

export function Subscriptions(): ReactNode {
  const [dialog, open] = useDialog();
  return (
    <Section
      title="Subscriptions"
      description="Each gets the whole project’s events, whatever callback a request names."
      actions={
        <Button icon={Plus} onClick={() => open((close) => <Editor onClose={close} />)}>
          New subscription
        </Button>
      }
    >
      <Loaded query={useApi<Page<Subscription>>(SUBSCRIPTIONS, { follows: ['project'] })}>
        {({ items }) =>
          items.length === 0 ? (
            <Nothing>No subscriptions. Decisions go only to each request’s own callback.</Nothing>
          ) : (
            <Table
              label="Subscriptions"
              rows={items}
              rowKey={({ id }) => id}
              columns={[
                {
                  header: 'Receiver',
                  cell: ({ url, description }) => (
                    <Named detail={description && url}>{description ?? url}</Named>
                  ),
                },
                {
                  header: 'Events',
                  cell: ({ events }) =>
                    events.includes('*')
                      ? 'All'
                      : events.length === 1
                        ? events[0]
                        : counted(events.length, 'kind'),
                  wideOnly: true,
                },
                { header: 'Status', cell: standing },
                {
                  header: 'Actions',
                  cell: (saved) => <SubscriptionMenu saved={saved} open={open} />,
                  end: true,
                  unlabelled: true,
                },
              ]}
            />
          )
        }
      </Loaded>
      {dialog}
    </Section>
  );
}
