import type { Actor, Aggregate, AuditEvent, Identified } from '@countersign/contracts';
import type { EventStore } from '@countersign/event-store';
import type { Caller } from '../../access/caller.js';

type ExportKind = Omit<AuditEvent, 'type'>;

export const exportAggregate: Aggregate<Identified & ExportKind & { by: Actor; at: number }, AuditEvent> = {
  kind: 'audit',
  table: 'audit_exports',
  evolve: (_, { format, content }, { streamId, projectId, actor, at }) => ({
    id: streamId,
    projectId,
    format,
    content,
    by: actor,
    at,
  }),
};

export async function recordExport(
  store: EventStore,
  { actor, projectId }: Caller,
  kind: ExportKind,
): Promise<void> {
  await store.transact(actor, (unit) =>
    unit.append(exportAggregate, { projectId, id: unit.newId() }, [{ type: 'audit.exported', ...kind }]),
  );
}
