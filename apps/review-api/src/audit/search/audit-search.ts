import {
  actionOf,
  actorLabel,
  isoTime,
  kindOf,
  LIMITS,
  recordedOf,
  typeOfAction,
} from '@countersign/contracts';
import type { Actor, AuditFilter, AuditQuery, Page } from '@countersign/contracts';
import { leafHash } from '@countersign/crypto';
import { Database } from '@countersign/event-store';
import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import type { RawBuilder } from 'kysely';
import { LEAF, UNDO_ENDS } from '../tree/leaves.js';

const CSV_PAGE = 1000;
const END = Number.MAX_SAFE_INTEGER;

export interface AuditScope {
  projectId: string;
  /** Leaves out answers whose undo windows are still open at this time. */
  withholdAt: number | undefined;
}

export interface AuditEntry {
  object: 'audit_event';
  id: string;
  position: number;
  version: number;
  action: string;
  actor: string;
  actor_details: Actor;
  resource_type: string;
  resource_id: string;
  details: object;
  signature: string;
  prev_signature: null;
  signature_version: 1;
  project_id: string;
  created_at: string;
}

type Sql = RawBuilder<unknown>;

/** A test of one event, and a test of a block's summary that is true if any of its events passes. */
type Condition = { event: Sql; block?: Sql };

@Injectable()
export class AuditSearch {
  constructor(private readonly database: Database) {}

  async page(scope: AuditScope, { limit, offset, cursor, ...filter }: AuditQuery): Promise<Page<AuditEntry>> {
    const [entries, [counted]] = await Promise.all([
      this.entries(scope, filter, Number(cursor ?? END), limit + 1, offset),
      this.run<{ total: number }>(
        sql`select count(*) as total from (${matches(scope, filter, END, LIMITS.total + 1)}) found`,
      ),
    ]);
    const items = entries.slice(0, limit);
    const total = counted?.total ?? 0;
    return {
      object: 'list',
      items,
      has_more: entries.length > limit,
      next_cursor: (entries.length > limit && items.at(-1)?.id) || null,
      total: Math.min(total, LIMITS.total),
      total_capped: total > LIMITS.total,
    };
  }

  /** Newest first, a page at a time. */
  async *all(scope: AuditScope, filter: AuditFilter): AsyncGenerator<AuditEntry[]> {
    for (let before: number | undefined = END; before !== undefined;) {
      const entries = await this.entries(scope, filter, before, CSV_PAGE, 0);
      yield entries;
      before = entries[CSV_PAGE - 1]?.position;
    }
  }

  private async entries(
    scope: AuditScope,
    filter: AuditFilter,
    before: number,
    limit: number,
    offset: number,
  ): Promise<AuditEntry[]> {
    const rows = await this.run<{ leaf: string }>(sql`
      select ${sql.raw(LEAF)} as leaf from events
      where position = any (array(select * from (${matches(scope, filter, before, limit + offset)}) newest offset ${offset}))
      order by position desc`);
    return rows.map(({ leaf }) => present(scope.projectId, leaf));
  }

  private async run<Row>(query: Sql): Promise<Row[]> {
    return (await query.execute(this.database.tables())).rows as Row[];
  }
}

/** The positions of the newest matches. It walks the blocks backwards, and opens only those that may hold one. */
function matches(scope: AuditScope, filter: AuditFilter, before: number, limit: number): Sql {
  const { projectId } = scope;
  const conditions = conditionsOf(scope, filter);
  const all = (tests: (Sql | undefined)[]): Sql =>
    sql.join([sql`true`, ...tests.filter(Boolean)], sql` and `);
  const events = sql`select position from events
    where project_id = ${projectId} and position < ${before} and ${all(conditions.map(({ event }) => event))}`;
  if (filter.resource_id)
    return sql`${events} and stream_id = ${filter.resource_id} order by version desc limit ${limit}`;
  return sql`
    select position from (
      (select coalesce(max(last_position), 0) as after_position, ${END}::bigint as last_position
       from audit_blocks where project_id = ${projectId})
      union all
      (select after_position, last_position from audit_blocks
       where project_id = ${projectId} and after_position < ${before} and ${all(conditions.map(({ block }) => block))})
      order by last_position desc offset 0
    ) blocks, lateral (
      ${events} and position > after_position and position <= last_position order by position desc limit ${limit}
    ) found limit ${limit}`;
}

function conditionsOf(
  { withholdAt }: AuditScope,
  { action, resource_type, actor, from, to }: AuditFilter,
): Condition[] {
  const conditions: Condition[] = [];
  if (withholdAt !== undefined)
    conditions.push({ event: sql`coalesce(${sql.raw(UNDO_ENDS)}, 0) <= ${withholdAt}` });
  if (action) {
    const types = action.map(typeOfAction);
    conditions.push({ event: sql`type = any (${types})`, block: sql`types && ${types}` });
  }
  if (resource_type) {
    const prefix = `${resource_type}.`;
    conditions.push({
      event: sql`starts_with(type, ${prefix})`,
      block: sql`strpos(' ' || array_to_string(types, ' '), ${` ${prefix}`}) > 0`,
    });
  }
  if (actor)
    conditions.push({ event: names(sql`lower(actor::text)`, actor), block: names(sql`actors`, actor) });
  if (from) conditions.push({ event: sql`at >= ${new Date(from)}`, block: sql`latest >= ${new Date(from)}` });
  if (to) conditions.push({ event: sql`at <= ${new Date(to)}`, block: sql`earliest <= ${new Date(to)}` });
  return conditions;
}

/** Whether actors' JSON holds this id, name or label. Quotes inside a name are escaped, so none can pose as a member. */
function names(json: Sql, actor: string): Sql {
  const has = (member: string, value: string): Sql =>
    sql`strpos(${json}, lower(${`"${member}":${JSON.stringify(value)}`})) > 0`;
  const isCalled = (name: string): Sql => sql`(${has('id', name)} or ${has('name', name)})`;
  const [, type, name] = /^(key|person|signer|system):(.+)$/.exec(actor) ?? [];
  return type && name ? sql`(${has('type', type)} and ${isCalled(name)})` : isCalled(actor);
}

function present(projectId: string, leaf: string): AuditEntry {
  const { position, version, streamId, at, actor, event } = recordedOf(projectId, leaf);
  const { type, ...details } = event;
  return {
    object: 'audit_event',
    id: String(position),
    position,
    version,
    action: actionOf(type),
    actor: actorLabel(actor),
    actor_details: actor,
    resource_type: kindOf(type),
    resource_id: streamId,
    details,
    signature: leafHash(leaf).toString('base64'),
    prev_signature: null,
    signature_version: 1,
    project_id: projectId,
    created_at: isoTime(at),
  };
}
