import type { Aggregate, WorkUnitEvent, WorkUnitStatus } from '@countersign/contracts';
import { viewTable } from '@countersign/event-store';
import type { Migration, ViewRow } from '@countersign/event-store';
import { evolve } from './work-unit.js';
import type { WorkUnit } from './work-unit.js';

export interface WorkUnitRow extends ViewRow<WorkUnit> {
  status: WorkUnitStatus;
  name: string;
  run_id: string;
  open_check_id: string | null;
}

export const workUnitAggregate: Aggregate<WorkUnit, WorkUnitEvent> = {
  kind: 'work_unit',
  table: 'work_units',
  evolve,
  columns: ({ status, work, spotCheck }) => ({
    status,
    name: work.name,
    run_id: work.runId,
    open_check_id: spotCheck?.open ? spotCheck.reviewId : null,
  }),
};

export const workUnitsMigration: Migration = {
  name: 'work-units-1',
  sql: `
    ${viewTable('work_units', 'status text not null, name text collate "C" not null, run_id uuid not null, open_check_id uuid')}
    create index work_units_by_status on work_units (project_id, status, id);
    create index work_units_by_name on work_units (project_id, name, id);
    create index work_units_by_run on work_units (run_id);
    create index work_units_being_checked on work_units (project_id, id) where open_check_id is not null;`,
};
