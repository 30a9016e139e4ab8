import { viewTable } from '@countersign/event-store';
import type { Migration } from '@countersign/event-store';

const tree = `
  create table audit_heads (
    project_id uuid primary key, size bigint not null, position bigint not null, frontier text not null,
    checkpoint text not null)
    with (fillfactor = 20);
  create table audit_nodes (
    project_id uuid, level smallint, index bigint, hash text not null, primary key (project_id, level, index));

  -- One row for each full block of a project's leaves. It turns a leaf's index into a position, and lets a
  -- search skip blocks, so that the events table needs no index on type, actor or time. The three arrays
  -- run side by side, with an entry for each pair of type and actor.
  create table audit_blocks (
    project_id uuid, index bigint, after_position bigint not null, last_position bigint not null,
    earliest timestamptz not null, latest timestamptz not null, undo_ends bigint not null,
    types text[] not null, actors text[] not null, counts integer[] not null,
    primary key (project_id, index));
  create index audit_blocks_by_position on audit_blocks (project_id, last_position);`;

const retention = `
  create index reviews_by_retention on reviews (project_id, retained_since) where retained_since is not null;`;

// One statement sees the rows and their counters at one instant, so the difference between them stays right while
// appends go on. Only applying it takes their lock.
const recount = `
  create function rebuild_review_counts() returns void language plpgsql as $$
  begin
    perform pg_advisory_xact_lock(hashtext('countersign.recount'));
    create temp table count_errors on commit drop as
      select project_id, template_id, status, urgency, decision, edited, sum(n) n, sum(timed) timed, sum(ms) ms from (
        select project_id, template_id, status, urgency, decision, edited,
               count(*) n, count(review_ms) timed, coalesce(sum(review_ms), 0) ms
        from reviews group by 1, 2, 3, 4, 5, 6
        union all
        select project_id, template_id, status, urgency, decision, edited, -reviews, -timed, -review_ms from review_counts
      ) sides group by 1, 2, 3, 4, 5, 6;
    create temp table day_errors on commit drop as
      select project_id, day, sum(n) n from (
        select project_id, day_of(id) as day, count(*) n from reviews group by 1, 2
        union all
        select project_id, day, -reviews from review_days
      ) sides group by 1, 2;

    perform pg_advisory_xact_lock(hashtext('countersign.append'));
    insert into review_counts as c select * from count_errors where (n, timed, ms) <> (0, 0, 0)
    on conflict on constraint review_counts_key do update
      set (reviews, timed, review_ms) = (c.reviews + excluded.reviews, c.timed + excluded.timed, c.review_ms + excluded.review_ms);
    insert into review_days as d select * from day_errors where n <> 0
    on conflict (project_id, day) do update set reviews = d.reviews + excluded.reviews;
  end $$;`;

export const auditMigration: Migration = {
  name: 'audit-1',
  sql: tree + viewTable('audit_exports') + retention + recount,
};
