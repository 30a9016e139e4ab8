import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { Text } from '../../content/text.js';
import { Page } from '../../shell/page.js';
import { Button, formatTime, Table } from '../../ui/index.js';
import { inWords, Nothing, Paged, shortId, useDialog, useFilters } from '../kit/index.js';
import { EntryDialog } from './entry-dialog.js';
import { formatMoment, gistOf } from './entry.js';
import type { AuditEntry } from './entry.js';
import { ExportDialog } from './export-dialog.js';
import { FilterBar, FILTERS } from './filter-bar.js';
import './audit.css';

export default function AuditPage(): ReactNode {
  const [filters, change] = useFilters(...FILTERS);
  const [dialog, open] = useDialog();
  const opener = (entry: AuditEntry): ReactNode => (
    <>
      <button
        type="button"
        className="row-opener"
        onClick={() => open((close) => <EntryDialog entry={entry} onClose={close} />)}
      >
        {entry.action}
      </button>{' '}
      <span className="muted">
        <Text>{gistOf(entry)}</Text>
      </span>
      <div className="muted small phone-only">
        <Text>{entry.actor}</Text> · {formatMoment(entry.created_at)}
      </div>
    </>
  );
  const clear = (): void => change(Object.fromEntries(FILTERS.map((name) => [name, ''])));
  return (
    <Page
      title="Audit"
      actions={
        <>
          {Object.values(filters).some(Boolean) && (
            <Button variant="ghost" onClick={clear}>
              Clear filters
            </Button>
          )}
          <Button
            icon={Download}
            onClick={() => open((close) => <ExportDialog filters={filters} onClose={close} />)}
          >
            Export
          </Button>
        </>
      }
    >
      <div className="stack audit-log">
        <FilterBar filters={filters} change={change} />
        <Paged<AuditEntry>
          path="/audit"
          params={filters}
          empty={<Nothing>No events match. An actor or an action must be given in full.</Nothing>}
        >
          {(entries) => (
            <Table
              label="Events"
              rows={entries}
              rowKey={({ position }) => position}
              columns={[
                {
                  header: 'Time',
                  cell: ({ created_at }) => (
                    <time className="muted" dateTime={created_at} title={formatTime(created_at)}>
                      {formatMoment(created_at)}
                    </time>
                  ),
                  wideOnly: true,
                },
                { header: 'Action', cell: opener },
                {
                  header: 'Actor',
                  cell: ({ actor }) => (
                    <span className={actor.startsWith('system:') ? 'muted' : undefined}>
                      <Text>{actor}</Text>
                    </span>
                  ),
                  wideOnly: true,
                },
                {
                  header: 'Resource',
                  cell: ({ resource_type, resource_id }) => (
                    <>
                      {inWords(resource_type)} <code className="muted">{shortId(resource_id)}</code>
                    </>
                  ),
                  wideOnly: true,
                },
                {
                  header: 'Position',
                  cell: ({ position }) => <span className="muted">{position}</span>,
                  end: true,
                  wideOnly: true,
                },
              ]}
            />
          )}
        </Paged>
      </div>
      {dialog}
    </Page>
  );
}
