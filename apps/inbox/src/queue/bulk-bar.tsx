import type { QueueRow } from '@countersign/contracts';
import { X } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { Button, IconButton, useShortcut } from '../ui/index.js';
import { BulkDialog } from './bulk-dialog.js';
import type { Verdict } from './bulk-dialog.js';
import type { Selection } from './selection.js';

export function BulkBar({ selection, listed }: { selection: Selection; listed: QueueRow[] }): ReactNode {
  const { rows, set } = selection;
  const [verdict, setVerdict] = useState<Verdict>();
  const rest = listed.filter(({ id, can_decide }) => can_decide && !selection.has(id));
  // While there is a selection, these keys are for it and not for the open review.
  useShortcut('a', () => setVerdict('approved'), { first: true });
  useShortcut('r', () => setVerdict('rejected'), { first: true });
  useShortcut('Escape', () => set([]), { first: true });
  useShortcut('X', () => set([...rows, ...rest]));
  return (
    <div className="row bulk-bar" role="group" aria-label="Bulk decision">
      <IconButton icon={X} label="Clear the selection" compact onClick={() => set([])} />
      <span className="grow truncate numeric" role="status">
        {rows.length} selected
      </span>
      {rest.length > 0 && (
        <Button variant="ghost" compact onClick={() => set([...rows, ...rest])}>
          All {rows.length + rest.length}
        </Button>
      )}
      <Button compact onClick={() => setVerdict('rejected')}>
        Reject
      </Button>
      <Button compact variant="primary" onClick={() => setVerdict('approved')}>
        Approve
      </Button>
      {verdict && (
        <BulkDialog
          rows={rows}
          verdict={verdict}
          onClose={(decided) => {
            setVerdict(undefined);
            set(rows.filter(({ id }) => !decided.includes(id)));
          }}
        />
      )}
    </div>
  );
}
