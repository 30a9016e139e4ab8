import type { Database } from '@countersign/event-store';

/** Nodes are stored from this level up. A proof hashes the few leaves that it needs below it. */
export const BLOCK_LEVEL = 8;
export const BLOCK_SIZE = 2 ** BLOCK_LEVEL;

/**
 * SQL for the leaf of a row of `events`. It is made of the stored text, unparsed, so no upcaster can reach it.
 * Every checkpoint ever issued depends on these bytes: never change them.
 */
export const LEAF = `concat(
  '{"position":', position, ',"at":"', to_char(at at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"'),
  '","stream":"', stream_id, '","version":', version, ',"type":"', type, '","type_version":', type_version,
  ',"actor":', actor, ',"data":', data, '}')`;

/** SQL for the end of an answer's undo window, and null for other events. JSON operators would fail on `\u0000`. */
export const UNDO_ENDS = `case when type = 'review.answered' then substring(data::text from '"finalAt":([0-9]+)')::bigint end`;

export interface LeafRow {
  position: number;
  leaf: string;
  undo_ends: number | null;
}

/** A project's next events, in order. */
export function readLeaves(
  database: Database,
  projectId: string,
  after: number,
  limit: number,
): Promise<LeafRow[]> {
  return database.query(
    `select position, ${LEAF} as leaf, ${UNDO_ENDS} as undo_ends from (${nextEvents('$1', '$2', '$3')}) page`,
    [projectId, after, limit],
  );
}

/** The row comparison keeps the planner on the project's index, even for a project that has most of the log. */
export function nextEvents(projectId: string, after: string, limit: string): string {
  return `select * from events
    where (project_id, position) > (${projectId}::uuid, ${after}::bigint) and project_id <= ${projectId}::uuid
    order by project_id, position limit ${limit}`;
}
