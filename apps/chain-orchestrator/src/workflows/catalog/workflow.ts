import { isoTime } from '@countersign/contracts';
import type {
  Aggregate,
  Identified,
  WorkflowEvent,
  WorkflowResource,
  WorkflowVersion,
} from '@countersign/contracts';
import { viewTable } from '@countersign/event-store';
import type { Migration, ViewRow } from '@countersign/event-store';

/** Each version is a stream of its own, with one event. */
export interface Workflow extends Identified, WorkflowVersion {
  createdAt: number;
}

export interface WorkflowRow extends ViewRow<Workflow> {
  name: string;
  number: number;
}

export const workflowAggregate: Aggregate<Workflow, WorkflowEvent> = {
  kind: 'workflow',
  table: 'workflows',
  evolve: (_state, { workflow }, { streamId: id, projectId, at }) => ({
    id,
    projectId,
    createdAt: at,
    ...workflow,
  }),
  columns: ({ name, version }) => ({ name, number: version }),
};

export const workflowsMigration: Migration = {
  name: 'workflows-1',
  sql: `${viewTable('workflows', 'name text collate "C" not null, number integer not null')}
    create unique index workflows_by_name on workflows (project_id, name, number);`,
};

export function presentWorkflow({
  id,
  name,
  version,
  inputs,
  templates,
  createdAt,
}: Workflow): WorkflowResource {
  return { object: 'workflow', id, name, version, inputs, templates, created_at: isoTime(createdAt) };
}
