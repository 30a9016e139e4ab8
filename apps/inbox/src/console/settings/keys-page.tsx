import type { Page as List, Scope } from '@countersign/contracts';
import { DEFAULT_SCOPES, SCOPES } from '@countersign/contracts/names';
import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, useApi } from '../../api/index.js';
import { Text } from '../../content/text.js';
import { Page, Section } from '../../shell/page.js';
import { Button, Checkbox, Field, Input, Loaded, RelativeTime, Table } from '../../ui/index.js';
import { CommandDialog, Group, Named, Tags, textOf, useDialog } from '../kit/index.js';
import { IssuedKeySecrets } from './issued-key.js';
import type { IssuedKey } from './issued-key.js';

interface Key {
  id: string;
  name: string;
  scopes: Scope[];
  prefix: string;
  created_at: string;
  revoked_at: string | null;
}

const ALLOWS: Record<Scope, string> = {
  'reviews:create': 'Submit reviews, and manage its own',
  'reviews:read': 'Read and wait on reviews',
  'templates:read': 'Read templates',
  'feedback:read': 'Read past decisions',
  'notes:read': 'Read notes',
  'notes:write': 'Write notes',
  'workflows:run': 'Start, read and cancel workflow runs',
  'reviews:decide': 'Decide reviews that others submitted',
  'reviews:share': 'Issue links to outside signers',
  'workflows:write': 'Register workflows and agents; report outcomes',
  'templates:write': 'Change templates and their policy',
  'callbacks.manage': 'Retry and resend deliveries',
  'audit:read': 'Read and export the log',
  'stats:read': 'Read stats',
  admin: 'Everything, including keys and people',
};

const revokedLast = (left: Key, right: Key): number => Number(!right.revoked_at) - Number(!left.revoked_at);
const isDefault = (scope: Scope): boolean => (DEFAULT_SCOPES as readonly Scope[]).includes(scope);

/** The usual seven are named as one, so that what a key has beyond them stands out. */
function scopeTags({ scopes }: Key): ReactNode {
  const hasDefaults = DEFAULT_SCOPES.every((scope) => scopes.includes(scope));
  return (
    <Tags>{hasDefaults ? ['Agent defaults', ...scopes.filter((scope) => !isDefault(scope))] : scopes}</Tags>
  );
}

function NewKey({ onClose }: { onClose: () => void }): ReactNode {
  const choices = (scopes: Scope[]): ReactNode =>
    scopes.map((scope) => (
      <Checkbox key={scope} name="scopes" value={scope} defaultChecked={isDefault(scope)}>
        <code>{scope}</code> <span className="muted small">{ALLOWS[scope]}</span>
      </Checkbox>
    ));
  return (
    <CommandDialog
      title="New API key"
      action="Create key"
      wide
      run={(form) =>
        api.post<IssuedKey>('/settings/api-keys', {
          name: textOf(form, 'name'),
          scopes: form.getAll('scopes'),
        })
      }
      reveal={(issued) => ({ title: 'Your new key', content: <IssuedKeySecrets issued={issued} /> })}
      onClose={onClose}
    >
      <Field label="Name" hint="Reviewers and auditors see it beside everything that the key does.">
        <Input name="name" required autoComplete="off" placeholder="support-agent" />
      </Field>
      <Group legend="Agent defaults">{choices(SCOPES.filter(isDefault))}</Group>
      <Group legend="Further powers">{choices(SCOPES.filter((scope) => !isDefault(scope)))}</Group>
    </CommandDialog>
  );
}

export default function KeysPage(): ReactNode {
  const [dialog, open] = useDialog();
  const revoke = ({ id, name }: Key): void =>
    open((close) => (
      <CommandDialog
        title={<Text>{`Revoke ${name}?`}</Text>}
        action="Revoke key"
        danger
        run={() => api.delete(`/settings/api-keys/${id}`)}
        done={() => 'Key revoked'}
        onClose={close}
      >
        <p>Whatever uses this key is refused from now on. This cannot be undone.</p>
      </CommandDialog>
    ));
  const last = (key: Key): ReactNode =>
    key.revoked_at ? (
      <span className="muted">
        Revoked <RelativeTime at={key.revoked_at} />
      </span>
    ) : (
      <Button compact aria-label={`Revoke ${key.name}`} onClick={() => revoke(key)}>
        Revoke
      </Button>
    );
  return (
    <Page
      title="API keys"
      actions={
        <Button variant="primary" icon={Plus} onClick={() => open((close) => <NewKey onClose={close} />)}>
          New key
        </Button>
      }
    >
      <Section
        title="All keys"
        description="Give each agent its own. No key can decide a review that it submitted."
      >
        <Loaded query={useApi<List<Key>>('/settings/api-keys')}>
          {({ items }) => (
            <Table
              label="API keys"
              rows={items.toSorted(revokedLast)}
              rowKey={({ id }) => id}
              columns={[
                {
                  header: 'Key',
                  cell: (key) => (
                    <Named detail={key.prefix && `${key.prefix}…`} onPhone={scopeTags(key)}>
                      {key.name}
                    </Named>
                  ),
                },
                { header: 'Scopes', cell: scopeTags, wideOnly: true },
                {
                  header: 'Created',
                  cell: ({ created_at }) => <RelativeTime at={created_at} />,
                  wideOnly: true,
                },
                { header: 'Revocation', cell: last, end: true, unlabelled: true },
              ]}
            />
          )}
        </Loaded>
      </Section>
      {dialog}
    </Page>
  );
}
