import type { Aggregate, WorkflowRunEvent, WorkflowRunStatus } from '@countersign/contracts';
import { viewTable } from '@countersign/event-store';
import type { Migration, ViewRow } from '@countersign/event-store';
import { dueAt, evolve } from './run.js';
import type { Run } from './run.js';

export interface RunRow extends ViewRow<Run> {
  status: WorkflowRunStatus;
  workflow: string;
  idempotency_key: string | null;
}

export const runAggregate: Aggregate<Run, WorkflowRunEvent> = {
  kind: 'workflow_run',
  table: 'workflow_runs',
  evolve,
  columns: ({ status, workflow, input }) => ({
    status,
    workflow: workflow.name,
    idempotency_key: input.idempotency?.key,
  }),
  timer(run) {
    const at = dueAt(run);
    return at === undefined ? undefined : { dueAt: at };
  },
};

export const runsMigration: Migration = {
  name: 'workflow-runs-1',
  sql: `
    ${viewTable('workflow_runs', 'status text collate "C" not null, workflow text collate "C" not null, idempotency_key text collate "C"')}
    create index workflow_runs_by_status on workflow_runs (project_id, status, id);
    create index workflow_runs_by_workflow on workflow_runs (project_id, workflow, id);
    create unique index workflow_runs_by_key on workflow_runs (project_id, idempotency_key) where idempotency_key is not null;`,
};
