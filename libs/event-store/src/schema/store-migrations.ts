import { CACHED_PLANS } from './migrate.js';
import type { Migration } from './migrate.js';

const tables = `
  -- The id keeps apart deployments that share a broker.
  create table log_identity (id uuid not null default gen_random_uuid(), key_check text, public_url text);
  insert into log_identity default values;

  create table events (
    position bigint primary key,
    at timestamptz not null,
    project_id uuid not null,
    stream_id uuid not null,
    version integer not null,
    type_version smallint not null,
    type text not null,
    actor json not null,
    data json not null,
    traceparent text,
    unique (stream_id, version));
  create index events_by_project on events (project_id, position);

  create function refuse_change() returns trigger language plpgsql as $$
    begin raise exception '% is append-only', tg_table_name; end $$;
  create trigger append_only before update or delete or truncate on events
    for each statement execute function refuse_change();

  -- Owners are time-ordered ids, so these keys grow at one end and erasure is one range.
  create table contents (
    owner uuid, digest text collate "C", salt text not null, body text not null, primary key (owner, digest));
  -- Content is compressed under the log's lock, and the default method is many times slower.
  do $$ begin alter table contents alter body set compression lz4;
    exception when feature_not_supported then null; end $$;
  create table secrets (owner uuid, name text collate "C", sealed text not null, primary key (owner, name));

  create table timers (
    stream_id uuid primary key,
    project_id uuid not null,
    kind text collate "C" not null,
    lane text collate "C" not null,
    due_at timestamptz not null,
    queue text,
    queue_position bigint,
    leased_by uuid,
    leased_until timestamptz)
    with (autovacuum_vacuum_scale_factor = 0.01);
  create index timers_due on timers (kind, lane, due_at);
  create index timers_queued on timers (queue, queue_position) where queue is not null;

  create table cursors (
    name text primary key, revision bigint not null default 0, position bigint not null default 0, at timestamptz);
  create table parked_streams (
    consumer text, stream_id uuid, project_id uuid not null, position bigint not null,
    event_type text not null, error text not null, replay boolean not null,
    primary key (consumer, stream_id));
  create table leases (name text primary key, holder uuid not null, until timestamptz not null);`;

// Rows arrive as one string (see rows.ts), which PostgreSQL splits far faster than it parses JSON or arrays.
const writers = `
  create function split_rows(rows text) returns table (f text[], n bigint) language sql immutable as $$
    select string_to_array(line, chr(31), chr(21)), n
    from string_to_table(rows, chr(30)) with ordinality t (line, n) offset 0 $$;

  -- Makes write_<table>(rows), an upsert on the primary key. Call it again after adding a column.
  create function define_writer(target regclass, updates boolean default true) returns void language plpgsql as $define$
  declare casts text; assignments text; key name;
  begin
    select string_agg(format('f[%s]::%s', n, format_type(atttypid, null)), ', ' order by n),
           string_agg(format('%1$I = excluded.%1$I', attname), ', ')
      into casts, assignments
      from (select *, row_number() over (order by attnum) n from pg_attribute
            where attrelid = target and attnum > 0 and not attisdropped) columns;
    select conname into key from pg_constraint where conrelid = target and contype = 'p';
    execute format(
      'create or replace function %I(rows text) returns void language plpgsql as
       $$ begin insert into %s select %s from split_rows(rows) %s; end $$',
      'write_' || target, target, casts,
      case when updates then format('on conflict on constraint %I do update set %s', key, assignments) else '' end);
  end $define$;

  select define_writer('contents', false), define_writer('secrets', false);

  -- A row without a due time clears the timer. An unchanged due time keeps its lease.
  create function write_timers(rows text) returns void language plpgsql as $$
  begin
    delete from timers where stream_id = any (array(select f[1]::uuid from split_rows(rows) where f[5] is null));
    insert into timers as t
      select f[1]::uuid, f[2]::uuid, f[3], f[4], f[5]::timestamptz, f[6], f[7]::bigint, f[8]::uuid,
             case when f[8] is not null then clock_timestamp() + lease_length() end
      from split_rows(rows) where f[5] is not null
    on conflict (stream_id) do update
      set (lane, due_at, queue, queue_position, leased_by, leased_until) =
          (excluded.lane, excluded.due_at, excluded.queue, excluded.queue_position, excluded.leased_by, excluded.leased_until)
      where (t.due_at, t.queue) is distinct from (excluded.due_at, excluded.queue);
  end $$;

  -- A row without a position releases the stream.
  create function write_parked_streams(rows text) returns void language plpgsql as $$
  begin
    delete from parked_streams using split_rows(rows) where consumer = f[1] and stream_id = f[2]::uuid;
    insert into parked_streams
      select f[1], f[2]::uuid, f[3]::uuid, f[4]::bigint, f[5], f[6], f[7]::boolean from split_rows(rows) where f[4] is not null;
  end $$;`;

const append = `
  create function lease_length() returns interval language sql immutable as $$ select interval '6 seconds' $$;

  -- The only way into the log. If a guard fails it writes nothing and names the commits at fault.
  -- The lock lasts until commit, which makes positions gapless and in commit order. The server limits the
  -- wait for it, or each call that a client gave up on would keep a connection and could still commit later.
  create function append_batch(
    guards text, moves text, new_events text, erased uuid[], tables text[], variadic table_rows text[],
    out head bigint, out head_at timestamptz, out conflicts integer[]
  ) language plpgsql ${CACHED_PLANS} set lock_timeout = '5s' as $$
  begin
    -- Acknowledged means durable, also on a server that is tuned otherwise.
    if current_setting('synchronous_commit') = 'off' then set local synchronous_commit = on; end if;
    perform pg_advisory_xact_lock(hashtext('countersign.append'));

    select array_agg(f[1]::integer) into conflicts from split_rows(guards)
      where f[3]::integer <> coalesce((select max(version) from events where stream_id = f[2]::uuid), 0);
    if moves <> '' then
      -- Checking the time refuses events that only the broker remembers, after a restore from backup.
      select conflicts || array_agg(f[1]::integer) into conflicts from split_rows(moves)
        where not exists (select from cursors where name = f[2] and revision = f[3]::bigint)
           or not exists (select from events where position = f[4]::bigint and at = f[5]::timestamptz);
    end if;
    if conflicts is not null then return; end if;

    select position, at into head, head_at from events order by position desc limit 1;
    head := coalesce(head, 0);
    insert into events
      select head + n, f[1]::timestamptz, f[2]::uuid, f[3]::uuid, f[4]::integer, f[5]::smallint, f[6], f[7]::json, f[8]::json, f[9]
      from split_rows(new_events);
    for i in 1 .. cardinality(tables) loop
      execute format('select %I($1)', 'write_' || tables[i]) using table_rows[i];
    end loop;
    if moves <> '' then
      update cursors set (revision, position, at) = (revision + 1, f[4]::bigint, f[5]::timestamptz)
        from split_rows(moves) where name = f[2];
    end if;
    if cardinality(erased) > 0 then
      delete from contents where owner = any (erased);
      delete from secrets where owner = any (erased);
    end if;
  end $$;`;

const vault = `
  create function read_vault(keys text) returns table (n bigint, value text) language plpgsql stable ${CACHED_PLANS} as $$
  begin
    return query select wanted.n, case f[1]
        when 'content' then (select body from contents where (owner, digest) = (f[2]::uuid, f[3]))
        when 'secret' then (select sealed from secrets where (owner, name) = (f[2]::uuid, f[3])) end
      from split_rows(keys) wanted;
  end $$;`;

const claim = `
  -- Visits each lane once, so a long backlog in a full lane costs the others nothing.
  create function claim_timers(
    of_kind text, due_by timestamptz, holder uuid, running uuid[], free_by_lane jsonb, lane_size integer, most integer,
    out claimed json, out next_due timestamptz
  ) language plpgsql ${CACHED_PLANS} as $$
  begin
    with recursive lanes as (
      select min(lane) as lane from timers where kind = of_kind
      union all
      select (select min(lane) from timers where kind = of_kind and lane > lanes.lane) from lanes where lane is not null
    ), chosen as (
      select due.stream_id from lanes, lateral (
        select stream_id, due_at from timers t
        where kind = of_kind and lane = lanes.lane and due_at <= due_by
          and (leased_until is null or leased_until < now()) and stream_id <> all (running)
          and (queue is null or not exists (
            select from timers earlier where earlier.queue = t.queue and earlier.queue_position < t.queue_position))
        order by due_at limit coalesce((free_by_lane ->> lanes.lane)::integer, lane_size)
        for update skip locked) due
      order by due.due_at limit most
    ), leased as (
      update timers set leased_by = holder, leased_until = now() + lease_length()
      where stream_id = any (array(select stream_id from chosen))
      returning stream_id as id, project_id as "projectId", lane, queue is not null as queued
    )
    select (select coalesce(json_agg(leased), '[]') from leased),
           (select min((select min(due_at) from timers where kind = of_kind and lane = lanes.lane and due_at > due_by)) from lanes)
      into claimed, next_due;
  end $$;`;

export const storeMigrations: Migration[] = [
  { name: 'store-1', sql: tables + writers + append + vault + claim },
];
