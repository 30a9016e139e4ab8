import type { Page } from '@countersign/contracts';
import { Link2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, useApi, useCommand } from '../api/index.js';
import { Text } from '../content/text.js';
import { useSession } from '../session/session.js';
import {
  Button,
  Checkbox,
  CodeBlock,
  Dialog,
  Field,
  Input,
  Notice,
  RelativeTime,
  Select,
} from '../ui/index.js';

interface SignerLink {
  id: string;
  status: string;
  recipient_label: string | null;
  recipient_email: string | null;
  expires_at: string;
}

export function ShareDialog({ id, onClose }: { id: string; onClose: () => void }): ReactNode {
  const issue = useCommand(
    (form: FormData) =>
      api.post<{ link: string; emailed: boolean }>(`/reviews/${id}/token`, {
        recipient_label: (form.get('label') as string).trim() || undefined,
        recipient_email: form.get('email') || undefined,
        require_code: form.has('code'),
        expiryHours: Number(form.get('hours')),
      }),
    { inlineError: true },
  );
  const title = 'Share with an outside signer';
  if (issue.data) {
    return (
      <Dialog title={title} onClose={onClose}>
        <p>
          {issue.data.emailed ? 'The link is on its way by email.' : 'Send them this link.'} It is shown only
          now, and decides once.
        </p>
        <CodeBlock label="Copy the link">{issue.data.link}</CodeBlock>
      </Dialog>
    );
  }
  return (
    <Dialog
      title={title}
      onClose={onClose}
      error={issue.error}
      submit={{ label: 'Create link', disabled: issue.isPending, run: issue.mutate }}
    >
      <p className="muted">
        They see this request alone, with no account, and can approve or reject it. A new link replaces any
        earlier one.
      </p>
      <Field label="Their name">
        <Input name="label" maxLength={200} autoComplete="off" />
      </Field>
      <Field label="Their email" hint="Optional. The link is emailed if the server can send mail.">
        <Input name="email" type="email" autoComplete="off" />
      </Field>
      <Checkbox name="code">Ask for a one-time code, sent to that address</Checkbox>
      <Field label="The link lasts">
        <Select name="hours" defaultValue={48}>
          <option value={1}>1 hour</option>
          <option value={48}>2 days</option>
          <option value={168}>7 days</option>
          <option value={720}>30 days</option>
        </Select>
      </Field>
    </Dialog>
  );
}

export function ActiveLink({ id }: { id: string }): ReactNode {
  const { may } = useSession();
  const link = useApi<Page<SignerLink>>(`/reviews/${id}/tokens`, { follows: [id] }).data?.items.find(
    ({ status }) => status === 'active',
  );
  const revoke = useCommand(() => api.delete(`/reviews/${id}/tokens/${link?.id}`));
  return (
    link && (
      <Notice
        icon={Link2}
        action={
          may('reviews:share') && (
            <Button compact onClick={() => revoke.mutate()}>
              Revoke the link
            </Button>
          )
        }
      >
        Shared with <Text>{link.recipient_label ?? link.recipient_email ?? 'an outside signer'}</Text>. The
        link expires <RelativeTime at={link.expires_at} />.
      </Notice>
    )
  );
}
