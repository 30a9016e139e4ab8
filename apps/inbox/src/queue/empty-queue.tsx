import type { Page, Tray } from '@countersign/contracts';
import { CheckCheck, KeyRound, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, apiUrl, useApi, useCommand } from '../api/index.js';
import { useSession } from '../session/session.js';
import { Button, CodeBlock, EmptyState } from '../ui/index.js';
import { TRAYS } from './queue.js';

const EXAMPLE = { to: 'customer@example.com', subject: 'Your refund', body: 'Your refund is on its way.' };

function CurlLine(): ReactNode {
  const { may } = useSession();
  const templates = useApi<Page<{ slug: string; status: string }>>('/templates', { follows: ['template'] });
  const issue = useCommand(() => api.post<{ key: string }>('/settings/api-keys', { name: 'my-agent' }));
  if (templates.isPending) return null;
  const template = templates.data?.items.find(
    ({ slug, status }) => slug === 'email-review' && status === 'active',
  )?.slug;
  const lines = [
    `curl ${location.origin}${apiUrl('/reviews')}`,
    `-H "Authorization: Bearer ${issue.data?.key ?? '$COUNTERSIGN_API_KEY'}"`,
    `-H "Content-Type: application/json"`,
    `-d '${JSON.stringify({ template, payload: EXAMPLE })}'`,
  ];
  return (
    <>
      <CodeBlock label="Copy the command">{lines.join(' \\\n  ')}</CodeBlock>
      {issue.data ? (
        <p className="small">The key is shown only now. Keep it for your agent.</p>
      ) : may('admin') ? (
        <Button icon={KeyRound} disabled={issue.isPending} onClick={() => issue.mutate()}>
          Create a key and fill it in
        </Button>
      ) : (
        <p className="small">An administrator can give you an API key.</p>
      )}
    </>
  );
}

export function EmptyQueue({ tray, onClear }: { tray: Tray; onClear?: () => void }): ReactNode {
  if (onClear) {
    return (
      <EmptyState icon={SearchX} title="No reviews match">
        <Button onClick={onClear}>Clear the filters</Button>
      </EmptyState>
    );
  }
  if (tray === 'todo') {
    return (
      <EmptyState icon={CheckCheck} title="Nothing to review">
        <p>New requests appear here as they arrive. To send one yourself:</p>
        <CurlLine />
      </EmptyState>
    );
  }
  return (
    <EmptyState icon={TRAYS[tray].icon} title={tray === 'waiting' ? 'Nothing is waiting' : 'No history yet'}>
      {tray === 'waiting'
        ? 'Reviews wait here for an agent’s changes, an outside signer, or the end of an undo window.'
        : 'Decided and expired reviews are kept here.'}
    </EmptyState>
  );
}
