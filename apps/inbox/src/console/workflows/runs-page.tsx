import type { Page as List, WorkflowResource, WorkflowRunSummary } from '@countersign/contracts';
import { WORKFLOW_RUN_STATUSES } from '@countersign/contracts/names';
import { Workflow } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useApi } from '../../api/index.js';
import { Text } from '../../content/text.js';
import { Page } from '../../shell/page.js';
import { EmptyState, RelativeTime, Table } from '../../ui/index.js';
import { Choice, labelsOf, Named, Nothing, Paged, shortId, Status, useFilters } from '../kit/index.js';
import { Elapsed } from './elapsed.js';

function opener({ instance_uuid, workflow, version, exception }: WorkflowRunSummary): ReactNode {
  return (
    <Named detail={exception?.message}>
      <Link className="row-opener" href={`/runs/${instance_uuid}`}>
        {workflow} <span className="muted">v{version}</span>
      </Link>
    </Named>
  );
}

export default function RunsPage(): ReactNode {
  const [filters, change] = useFilters('workflow', 'status');
  const workflows =
    useApi<List<WorkflowResource>>('/workflows', { params: { limit: 100 } }).data?.items ?? [];
  const names = [...new Set([filters.workflow, ...workflows.map(({ name }) => name)])].filter(Boolean).sort();
  const none = (
    <EmptyState icon={Workflow} title="No workflow runs yet">
      <p>
        A workflow calls your agents, and asks other agents to review their work until it can be trusted.
        Register one with <code>POST /api/v1/workflows</code>.
      </p>
    </EmptyState>
  );
  return (
    <Page title="Workflow runs">
      <div className="stack grow">
        {names.length > 0 && (
          <div className="row">
            <Choice
              className="fitted"
              aria-label="Workflow"
              blank="All workflows"
              options={names}
              value={filters.workflow}
              onChange={({ target }) => change({ workflow: target.value })}
            />
            <Choice
              className="fitted"
              aria-label="Status"
              blank="Any status"
              options={labelsOf(WORKFLOW_RUN_STATUSES)}
              value={filters.status}
              onChange={({ target }) => change({ status: target.value })}
            />
          </div>
        )}
        <Paged<WorkflowRunSummary>
          path="/workflow-runs"
          params={filters}
          follows={['workflow_run']}
          empty={filters.workflow || filters.status ? <Nothing>No runs match.</Nothing> : none}
        >
          {(runs) => (
            <Table
              label="Runs"
              rows={runs}
              rowKey={({ instance_uuid }) => instance_uuid}
              columns={[
                { header: 'Workflow', cell: opener },
                { header: 'Status', cell: ({ status }) => <Status>{status}</Status> },
                {
                  header: 'Run',
                  cell: ({ instance_uuid }) => <code className="muted">{shortId(instance_uuid)}</code>,
                  wideOnly: true,
                },
                { header: 'Started by', cell: ({ created_by }) => <Text>{created_by}</Text>, wideOnly: true },
                {
                  header: 'Duration',
                  cell: (run) => <Elapsed from={run.created_at} to={run.ended_at} />,
                  end: true,
                  wideOnly: true,
                },
                { header: 'Started', cell: ({ created_at }) => <RelativeTime at={created_at} />, end: true },
              ]}
            />
          )}
        </Paged>
      </div>
    </Page>
  );
}
