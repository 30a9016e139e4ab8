import type { AgentDetailResource } from '@countersign/contracts';
import type { ReactNode } from 'react';
import { useParams } from 'wouter';
import { useApi } from '../../api/index.js';
import { useSession } from '../../session/session.js';
import { Page, Section } from '../../shell/page.js';
import { Button, Facts, formatTime, Loaded, Table } from '../../ui/index.js';
import { formatCount, formatPercent, Named, Tags, useDialog } from '../kit/index.js';
import { AgentDialog } from './agent-dialog.js';
import { ANSWERS_COLUMN, TRUST_COLUMNS, TRUST_MEANS } from './trust.js';

type TrackRecord = AgentDetailResource['records'][number];

const COMPETENCY = {
  header: 'Competency',
  cell: ({ competency }: TrackRecord) => <Named>{competency ?? 'General'}</Named>,
};
const keyOf = ({ competency }: TrackRecord): string => competency ?? '';

function Agent({
  agent: { agent_name_sha256, competencies, created_at, records },
}: {
  agent: AgentDetailResource;
}): ReactNode {
  const productive = records.filter(({ produced }) => produced.units > 0);
  return (
    <>
      <Facts
        facts={[
          ['Claims', competencies.length > 0 && <Tags>{competencies}</Tags>],
          ['Registered', formatTime(created_at)],
          ['SHA-256', <code>{agent_name_sha256}</code>],
        ]}
      />
      <Section title="As a reviewer" description={TRUST_MEANS}>
        <Table<TrackRecord>
          label="Trust by competency"
          rows={records}
          rowKey={keyOf}
          columns={[COMPETENCY, ...TRUST_COLUMNS, ANSWERS_COLUMN]}
        />
      </Section>
      {productive.length > 0 && (
        <Section title="As a producer" description="Its record sets the odds before any reviewer answers.">
          <Table
            label="Work by competency"
            rows={productive}
            rowKey={keyOf}
            columns={[
              COMPETENCY,
              {
                header: 'Deserves a yes',
                cell: ({ produced }) => formatPercent(produced.yes_rate),
                end: true,
              },
              {
                header: 'Work units',
                cell: ({ produced }) => formatCount(Math.round(produced.units)),
                end: true,
              },
            ]}
          />
        </Section>
      )}
    </>
  );
}

export default function AgentPage(): ReactNode {
  const { id } = useParams<{ id: string }>();
  const query = useApi<AgentDetailResource>(`/agents/${encodeURIComponent(id)}`, {
    follows: ['agent', 'work_unit'],
  });
  const [dialog, open] = useDialog();
  const mayEdit = useSession().may('workflows:write') && query.data;
  return (
    <Page
      title={query.data?.name ?? 'Agent'}
      parent={{ href: '/agents', label: 'Agents' }}
      actions={
        mayEdit && (
          <Button onClick={() => open((close) => <AgentDialog agent={query.data} onClose={close} />)}>
            Edit
          </Button>
        )
      }
    >
      <Loaded query={query}>{(agent) => <Agent agent={agent} />}</Loaded>
      {dialog}
    </Page>
  );
}
