import { Inbox, KeyRound } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, apiUrl, useCommand } from '../api/index.js';
import { useSession } from '../session/session.js';
import { Button, CodeBlock, EmptyState } from '../ui/index.js';

// It names no template, so it works whatever has become of the project's templates.
const EXAMPLE = { title: 'Refund order 1042', payload: { customer: 'ada@example.com', amount: 49 } };

function curlLine(key = '$COUNTERSIGN_API_KEY'): string {
  return [
    `curl '${location.origin}${apiUrl('/reviews')}'`,
    `-H "Authorization: Bearer ${key}"`,
    `-H 'Content-Type: application/json'`,
    `-d '${JSON.stringify(EXAMPLE)}'`,
  ].join(' \\\n  ');
}

export default function FirstReview(): ReactNode {
  const { may } = useSession();
  const issue = useCommand(() => api.post<{ key: string }>('/settings/api-keys', { name: 'Quick start' }));
  const key = issue.data?.key;
  return (
    <EmptyState icon={Inbox} title="Send your first review">
      <p>Run this in a terminal, and the request appears here.</p>
      <CodeBlock label="Copy the command">{curlLine(key)}</CodeBlock>
      {key && <p className="small">The key is shown only now. It can submit reviews, but not decide them.</p>}
      {!key && may('admin') && (
        <Button icon={KeyRound} disabled={issue.isPending} onClick={() => issue.mutate()}>
          Fill in a new key
        </Button>
      )}
      {!may('admin') && <p className="small">An administrator can give you an API key.</p>}
    </EmptyState>
  );
}
