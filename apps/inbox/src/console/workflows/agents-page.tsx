import type { AgentDetailResource, Page as List, RankedAgentResource } from '@countersign/contracts';
import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useApi } from '../../api/index.js';
import { Text } from '../../content/text.js';
import { useSession } from '../../session/session.js';
import { Page, Section } from '../../shell/page.js';
import { Button, Table } from '../../ui/index.js';
import { Choice, formatPercent, Named, Nothing, Paged, Tags, useDialog, useFilters } from '../kit/index.js';
import { AgentDialog } from './agent-dialog.js';
import { Calibration } from './calibration.js';
import { ANSWERS_COLUMN, TRUST_COLUMNS, TRUST_MEANS } from './trust.js';

function opener({ name, agent_name_sha256 }: RankedAgentResource): ReactNode {
  return (
    <Named>
      <Link className="row-opener" href={`/agents/${agent_name_sha256}`}>
        <Text>{name}</Text>
      </Link>
    </Named>
  );
}

function Competencies({ agent }: { agent: RankedAgentResource }): ReactNode {
  const records = useApi<AgentDetailResource>(`/agents/${agent.agent_name_sha256}`).data?.records;
  const withTrust = (name: string): string => {
    const record = records?.find(({ competency }) => competency === name);
    return record?.answers ? `${name} ${formatPercent(record.trust)}` : name;
  };
  return <Tags>{agent.competencies.map(withTrust)}</Tags>;
}

export default function AgentsPage(): ReactNode {
  const [{ competency }, change] = useFilters('competency');
  const [dialog, open] = useDialog();
  const { may } = useSession();
  const strongest =
    useApi<List<RankedAgentResource>>('/agents', { params: { limit: 100 }, follows: ['agent'] }).data
      ?.items ?? [];
  const known = [...new Set([competency, ...strongest.flatMap(({ competencies }) => competencies)])]
    .filter(Boolean)
    .sort();
  return (
    <Page
      title="Agents"
      actions={
        may('workflows:write') && (
          <Button icon={Plus} onClick={() => open((close) => <AgentDialog onClose={close} />)}>
            Register agent
          </Button>
        )
      }
    >
      <Section
        title="Strongest first"
        description={TRUST_MEANS}
        actions={
          known.length > 0 && (
            <Choice
              className="fitted"
              aria-label="Competency"
              blank="All competencies"
              options={known}
              value={competency}
              onChange={({ target }) => change({ competency: target.value })}
            />
          )
        }
      >
        <Paged<RankedAgentResource>
          path="/agents"
          params={{ competency, limit: 20 }}
          follows={['agent', 'work_unit']}
          empty={
            <Nothing>
              {competency
                ? 'No agent claims this competency.'
                : 'No agents yet. One must be registered before it can review in a workflow.'}
            </Nothing>
          }
        >
          {(agents) => (
            <Table<RankedAgentResource>
              label="Agents"
              rows={agents}
              rowKey={({ agent_name_sha256 }) => agent_name_sha256}
              columns={[
                { header: 'Agent', cell: opener },
                { header: 'By competency', cell: (agent) => <Competencies agent={agent} />, wideOnly: true },
                ...TRUST_COLUMNS,
                // Without a competency, the count is of work that named none, and would read as no experience.
                ...(competency ? [ANSWERS_COLUMN] : []),
              ]}
            />
          )}
        </Paged>
      </Section>
      <Calibration competency={competency} />
      {dialog}
    </Page>
  );
}
