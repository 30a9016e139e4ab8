import { PRIORITIES } from '@countersign/contracts';
import type { Aggregate, Outcome, ReviewEvent, ReviewStatus } from '@countersign/contracts';
import { viewTable } from '@countersign/event-store';
import type { Migration, ViewRow } from '@countersign/event-store';
import { evolve, finalDecision, hasEnded, settledAt, statusOf } from './rules/review.js';
import type { Review } from './rules/review.js';
import { nextDue } from './rules/timeline.js';

// A type, not an interface, so that it fits `Row`.
type Columns = {
  status: ReviewStatus;
  /** 0 is critical, so that ascending order is the queue's order. */
  urgency: number;
  template_id: string | null;
  assignee: string | null;
  /** Where the inbox lists it; null once it has ended. */
  tray: 'todo' | 'waiting' | null;
  /** The id of whoever has claimed it, or else its assignee. */
  holder: string | null;
  decision: Outcome | null;
  edited: boolean;
  /** Only for a decision that a person or key made. */
  review_ms: number | null;
  expires_at: Date | null;
  /** When the whole request was settled; null again once it is erased. */
  retained_since: Date | null;
  run_id: string | null;
  idempotency_key: string | null;
  /** Null once the request is settled. */
  open_subject: string | null;
};

export type ReviewRow = ViewRow<Review> & Columns;

export function urgencyOf(priority: Review['header']['priority']): number {
  return PRIORITIES.length - 1 - PRIORITIES.indexOf(priority);
}

function columns(review: Review): Columns {
  const { header, terms } = review;
  const decision = finalDecision(review);
  const settled = settledAt(review);
  return {
    status: statusOf(review),
    urgency: urgencyOf(header.priority),
    template_id: header.template?.id ?? null,
    assignee: review.assignee?.toLowerCase() ?? null,
    tray: hasEnded(review) ? null : review.stage.is === 'open' && !review.link ? 'todo' : 'waiting',
    holder: review.claimedBy?.id ?? review.assignee?.toLowerCase() ?? null,
    decision: decision?.outcome ?? null,
    edited: decision?.edited ?? false,
    review_ms: decision && decision.by.type !== 'system' ? decision.at - review.createdAt : null,
    expires_at: header.timeout ? new Date(header.timeout.at) : null,
    retained_since: settled === undefined || review.erased ? null : new Date(settled),
    run_id: header.seat?.runId ?? null,
    idempotency_key: terms.idempotency?.key ?? null,
    open_subject: (settled === undefined && !review.withdrawn && terms.subject) || null,
  };
}

export const reviewAggregate: Aggregate<Review, ReviewEvent> = {
  kind: 'review',
  table: 'reviews',
  evolve,
  columns,
  timer(review) {
    const due = nextDue(review);
    return due && { dueAt: due.at };
  },
};

export const QUEUE_ORDER = `urgency, coalesce(expires_at, 'infinity'), id`;

export const NO_TEMPLATE = '00000000-0000-0000-0000-000000000000';

export function templateColumn(of = ''): string {
  return `coalesce(${of}template_id, '${NO_TEMPLATE}')`;
}

/** The key of `review_counts`, without nulls so that an index can match it. See queries/kinds.ts. */
export function kindColumns(of = ''): string {
  return `${templateColumn(of)}, ${of}status, ${of}urgency, coalesce(${of}decision, ''), ${of}edited`;
}

// Each index slows every write, so the rarer filters have partial ones that most reviews never enter.
const table = `
  ${viewTable(
    'reviews',
    `status text collate "C" not null, urgency smallint not null, template_id uuid, assignee text, decision text collate "C",
     edited boolean not null, review_ms bigint, expires_at timestamptz, retained_since timestamptz, run_id uuid,
     idempotency_key text collate "C", open_subject text collate "C", tray text collate "C", holder text`,
  )}
  create index reviews_by_status on reviews (project_id, status, id);
  create index reviews_in_queue on reviews (project_id, tray, ${templateColumn()}, ${QUEUE_ORDER}) where tray is not null;
  create index reviews_by_holder on reviews (project_id, tray, holder) where holder is not null;
  create index reviews_by_kind on reviews (project_id, ${kindColumns()}, id) include (template_id, decision);
  create index reviews_by_assignee on reviews (project_id, assignee, ${kindColumns()}, id) include (template_id, decision)
    where assignee is not null;
  create index reviews_by_run on reviews (run_id) where run_id is not null;
  create unique index reviews_by_idempotency_key on reviews (idempotency_key) where idempotency_key is not null;
  create unique index reviews_by_open_subject on reviews (open_subject) where open_subject is not null;`;

// Totals and statistics without counting a million rows. Appends take turns, so these rows are never contended.
const counters = `
  create table review_counts (
    project_id uuid not null, template_id uuid, status text not null, urgency smallint not null, decision text,
    edited boolean not null, reviews bigint not null, timed bigint not null, review_ms bigint not null,
    constraint review_counts_key unique nulls not distinct (project_id, template_id, status, urgency, decision, edited))
    with (fillfactor = 20);
  create table review_days (project_id uuid, day date, reviews bigint not null, primary key (project_id, day))
    with (fillfactor = 20);

  create function day_of(id uuid) returns date language sql immutable as $$
    select date '1970-01-01' + (('x' || left(replace(id::text, '-', ''), 12))::bit(48)::bigint / 86400000)::integer $$;

  create function count_reviews() returns trigger language plpgsql as $$
  declare sign integer := tg_argv[0];
  begin
    if not exists (select from changed) then return null; end if;
    insert into review_counts as c
      select project_id, template_id, status, urgency, decision, edited,
             sign * count(*), sign * count(review_ms), sign * coalesce(sum(review_ms), 0)
      from changed group by 1, 2, 3, 4, 5, 6
    on conflict on constraint review_counts_key do update
      set (reviews, timed, review_ms) = (c.reviews + excluded.reviews, c.timed + excluded.timed, c.review_ms + excluded.review_ms);
    if tg_op <> 'UPDATE' then
      insert into review_days as d select project_id, day_of(id), sign * count(*) from changed group by 1, 2
      on conflict (project_id, day) do update set reviews = d.reviews + excluded.reviews;
    end if;
    return null;
  end $$;
  create trigger count_inserted after insert on reviews referencing new table as changed execute function count_reviews(1);
  create trigger count_updated after update on reviews referencing new table as changed execute function count_reviews(1);
  create trigger count_replaced after update on reviews referencing old table as changed execute function count_reviews('-1');
  create trigger count_deleted after delete on reviews referencing old table as changed execute function count_reviews('-1');

  create function clear_review_counts() returns trigger language plpgsql as $$
    begin delete from review_counts; delete from review_days; return null; end $$;
  create trigger count_truncated after truncate on reviews execute function clear_review_counts();`;

export const reviewsMigration: Migration = { name: 'reviews-1', sql: table + counters };
