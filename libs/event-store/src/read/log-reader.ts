import { upcast } from '@countersign/contracts';
import type { Actor, DomainEvent, Recorded } from '@countersign/contracts';
import type { Kysely } from 'kysely';
import type { Mark } from '../append/commit.js';
import type { Database } from '../database/database.js';

export interface EventRow {
  position: number;
  at: Date;
  project_id: string;
  stream_id: string;
  version: number;
  type_version: number;
  type: string;
  actor: Actor;
  data: object;
  traceparent: string | null;
}

export interface LogQuery {
  after?: number;
  upTo?: number;
  projectId?: string;
  streamId?: string;
  types?: readonly string[];
  limit?: number;
}

export const LOG_START: Mark = { position: 0, at: 0 };

export function toRecorded<E extends DomainEvent>(row: EventRow): Recorded<E> {
  return {
    position: row.position,
    projectId: row.project_id,
    streamId: row.stream_id,
    version: row.version,
    at: row.at.getTime(),
    actor: row.actor,
    ...(row.traceparent !== null && { traceparent: row.traceparent }),
    event: upcast(row.type, row.type_version, row.data) as E,
  };
}

export class LogReader {
  private readonly db: Kysely<{ events: EventRow }>;

  constructor(database: Database) {
    this.db = database.tables();
  }

  /** In log order. */
  async read<E extends DomainEvent = DomainEvent>(filter: LogQuery): Promise<Recorded<E>[]> {
    let query = this.db.selectFrom('events').selectAll();
    if (filter.after !== undefined) query = query.where('position', '>', filter.after);
    if (filter.upTo !== undefined) query = query.where('position', '<=', filter.upTo);
    if (filter.projectId) query = query.where('project_id', '=', filter.projectId);
    if (filter.streamId) query = query.where('stream_id', '=', filter.streamId);
    if (filter.types) query = query.where('type', 'in', filter.types);
    if (filter.limit) query = query.limit(filter.limit);
    const rows = await query.orderBy(filter.streamId ? 'version' : 'position').execute();
    return rows.map((row) => toRecorded<E>(row));
  }

  async traceparentOf(streamId: string, version: number): Promise<string | undefined> {
    const event = this.db.selectFrom('events').select('traceparent').where('stream_id', '=', streamId);
    return (await event.where('version', '=', version).executeTakeFirst())?.traceparent ?? undefined;
  }

  async head(): Promise<Mark> {
    const last = await this.db
      .selectFrom('events')
      .select(['position', 'at'])
      .orderBy('position', 'desc')
      .limit(1)
      .executeTakeFirst();
    return last ? { position: last.position, at: last.at.getTime() } : LOG_START;
  }
}
