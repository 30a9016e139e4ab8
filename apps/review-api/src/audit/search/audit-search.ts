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
import { cappedTotal, Database } from '@countersign/event-store';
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

interface Conditions {
  /** Tests of `type` and of `actor`, which is JSON in lower case. They suit an event and a block's entries alike. */
  kind: Sql[];
  /** Tests of an event's time. */
  time: Sql[];
  /** A block may hold a match only if it passes these. */
  some: Sql[];
  /** Every event of a block that passes these passes the tests of time. */
  every: Sql[];
}

@Injectable()
export class AuditSearch {
  constructor(private readonly database: Database) {}

  async page(scope: AuditScope, { limit, offset, cursor, ...filter }: AuditQuery): Promise<Page<AuditEntry>> {
    const [entries, total] = await Promise.all([
      this.entries(scope, filter, Number(cursor ?? END), limit + 1, offset),
      cappedTotal(this.database.tables(), sql`(${tally(scope, filter, LIMITS.total + 1)})`),
    ]);
    const items = entries.slice(0, limit);
    return {
      object: 'list',
      items,
      has_more: entries.length > limit,
      next_cursor: (entries.length > limit && items.at(-1)?.id) || null,
      ...total,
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

const all = (tests: Sql[]): Sql => sql.join([sql`true`, ...tests], sql` and `);
const IN_BLOCK = sql`position > after_position and position <= last_position`;

/** The positions of the newest matches. It walks the blocks backwards, and opens only those that hold one. */
function matches(scope: AuditScope, filter: AuditFilter, before: number, limit: number): Sql {
  const conditions = conditionsOf(scope, filter);
  const events = sql`${eventsOf(scope, conditions)} and position < ${before}`;
  if (filter.resource_id)
    return sql`${events} and stream_id = ${filter.resource_id} order by version desc limit ${limit}`;
  return sql`
    select position from (${blocksOf(scope, conditions, before)}) blocks,
    lateral (${events} and ${IN_BLOCK} order by position desc limit ${limit}) found limit ${limit}`;
}

/** One row for each match. A block's own counts serve, unless a test of time cuts through it. */
function tally(scope: AuditScope, filter: AuditFilter, limit: number): Sql {
  if (filter.resource_id) return matches(scope, filter, END, limit);
  const conditions = conditionsOf(scope, filter);
  const opened = sql`select count(*) from (${eventsOf(scope, conditions)} and ${IN_BLOCK}) found`;
  return sql`
    select generate_series(1, case when whole then of_kind else (${opened}) end)
    from (${blocksOf(scope, conditions, END)}) blocks limit ${limit}`;
}

function eventsOf({ projectId }: AuditScope, { kind, time }: Conditions): Sql {
  return sql`
    select position from (
      select project_id, position, stream_id, version, at, type, data, lower(actor::text) as actor from events) events
    where project_id = ${projectId} and ${all([...kind, ...time])}`;
}

/** Newest first, starting with the events that fill no block yet. */
function blocksOf({ projectId }: AuditScope, { kind, some, every }: Conditions, before: number): Sql {
  return sql`
    (select coalesce(max(last_position), 0) as after_position, ${END}::bigint as last_position, false as whole, 0 as of_kind
     from audit_blocks where project_id = ${projectId})
    union all
    (select after_position, last_position, ${all(every)}, of_kind from (
       select * from audit_blocks where project_id = ${projectId} and after_position < ${before} and ${all(some)}
       order by last_position desc offset 0
     ) likely, lateral (
       select sum(n) as of_kind from unnest(types, actors, counts) entry (type, actor, n) where ${all(kind)}
     ) entries where of_kind > 0)`;
}

function conditionsOf(
  { withholdAt }: AuditScope,
  { action, resource_type, actor, from, to }: AuditFilter,
): Conditions {
  const { kind, time, some, every }: Conditions = { kind: [], time: [], some: [], every: [] };
  if (withholdAt !== undefined) {
    time.push(sql`coalesce(${sql.raw(UNDO_ENDS)}, 0) <= ${withholdAt}`);
    every.push(sql`undo_ends <= ${withholdAt}`);
  }
  if (action) {
    const types = action.map(typeOfAction);
    kind.push(sql`type = any (${types})`);
    some.push(sql`types && ${types}`);
  }
  if (resource_type) kind.push(sql`starts_with(type, ${`${resource_type}.`})`);
  if (actor) {
    kind.push(names(sql`actor`, actor));
    some.push(names(sql`array_to_string(actors, '')`, actor));
  }
  if (from) {
    time.push(sql`at >= ${new Date(from)}`);
    some.push(sql`latest >= ${new Date(from)}`);
    every.push(sql`earliest >= ${new Date(from)}`);
  }
  if (to) {
    time.push(sql`at <= ${new Date(to)}`);
    some.push(sql`earliest <= ${new Date(to)}`);
    every.push(sql`latest <= ${new Date(to)}`);
  }
  return { kind, time, some, every };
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
