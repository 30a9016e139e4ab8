import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { apiUrl, useApi } from '../../api/index.js';
import { CodeBlock, Dialog } from '../../ui/index.js';
import { Named } from '../kit/index.js';
import type { Filters } from './filter-bar.js';

export function ExportDialog({ filters, onClose }: { filters: Filters; onClose: () => void }): ReactNode {
  const fingerprint = useApi<{ fingerprint: string }>('/audit/key').data?.fingerprint;
  // An empty file name leaves the choice to the server.
  const files = [
    ['Spreadsheet', 'The events that match the filters, as CSV.', apiUrl('/audit/events.csv', filters), ''],
    ['Signed log', 'Every event as JSON Lines, ending in a signed checkpoint.', apiUrl('/audit/export'), ''],
    [
      'Signed log with content',
      'Also payloads, edits, comments and webhook bodies.',
      apiUrl('/audit/export', { content: true }),
      '',
    ],
    [
      'Checkpoint',
      'Keep it elsewhere. A later export must extend it.',
      apiUrl('/audit/checkpoint'),
      'checkpoint.json',
    ],
    ['Public key', 'It signs checkpoints and receipts.', apiUrl('/audit/key'), 'key.json'],
  ] as const;
  return (
    <Dialog title="Export" wide onClose={onClose}>
      <ul className="plain-list downloads">
        {files.map(([name, holds, href, file]) => (
          <li key={name} className="row">
            <div className="grow">
              <Named detail={holds}>{name}</Named>
            </div>
            <a className="button compact" href={href} download={file} aria-label={`Download: ${name}`}>
              <Download /> Download
            </a>
          </li>
        ))}
      </ul>
      <p>Check a signed log offline:</p>
      <CodeBlock>countersign audit verify FILE --key key.json --checkpoint checkpoint.json</CodeBlock>
      {fingerprint && (
        <p className="muted small named">
          The key’s fingerprint is <code>{fingerprint}</code>
        </p>
      )}
    </Dialog>
  );
}
