import { evolveRun } from '@countersign/contracts';
import type { Aggregate, ChainEvent, ChainRun } from '@countersign/contracts';
import { viewTable } from '@countersign/event-store';
import type { Migration } from '@countersign/event-store';

export const chainAggregate: Aggregate<ChainRun, ChainEvent> = {
  kind: 'chain',
  table: 'chain_runs',
  evolve: evolveRun,
  columns: ({ status }) => ({ status }),
};

export const chainsMigration: Migration = {
  name: 'chains-1',
  sql: `${viewTable('chain_runs', 'status text not null')}
    create index chain_runs_by_status on chain_runs (project_id, status, id);`,
};
