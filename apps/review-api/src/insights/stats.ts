import type { Outcome, ReviewStatus } from '@countersign/contracts';
import { Clock, Database } from '@countersign/event-store';
import { Injectable } from '@nestjs/common';

const DAYS_SHOWN = 30;

interface Count {
  template_slug: string | null;
  status: ReviewStatus;
  decision: Outcome | null;
  edited: boolean;
  reviews: number;
  timed: number;
  review_ms: number;
}

/** Reads the counters that triggers keep beside the reviews view, so the cost does not grow with history. */
@Injectable()
export class Stats {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  async ofProject(projectId: string): Promise<object> {
    const [counts, days] = await Promise.all([
      this.counts(projectId, null),
      this.database.query(
        `select to_char(day, 'YYYY-MM-DD') as date, reviews as count from review_days
         where project_id = $1 and day > $2::date - ${DAYS_SHOWN} and reviews > 0 order by day`,
        [projectId, new Date(this.clock.now()).toISOString().slice(0, 10)],
      ),
    ]);
    const byTemplate = [...tally(counts, 'template_slug')].map(([template_slug, count]) => ({
      template_slug,
      count,
    }));
    return {
      object: 'stats',
      total: sum(counts),
      ...breakdown(counts),
      by_template: byTemplate.sort((a, b) => b.count - a.count),
      template_breakdowns: Object.fromEntries(
        byTemplate.map(({ template_slug: slug }) => [
          slug,
          breakdown(counts.filter((count) => count.template_slug === slug)),
        ]),
      ),
      reviews_per_day: days,
    };
  }

  async ofTemplate(projectId: string, templateId: string): Promise<object> {
    const counts = await this.counts(projectId, templateId);
    return {
      object: 'template_stats',
      template_id: templateId,
      total_reviews: sum(counts),
      ...breakdown(counts),
    };
  }

  private counts(projectId: string, templateId: string | null): Promise<Count[]> {
    return this.database.query(
      `select templates.slug as template_slug, c.* from review_counts c
       left join templates on (templates.project_id, templates.id) = (c.project_id, c.template_id)
       where c.project_id = $1 and ($2::uuid is null or template_id = $2) and reviews > 0`,
      [projectId, templateId],
    );
  }
}

function breakdown(counts: Count[]): object {
  const approved = counts.filter(({ decision }) => decision === 'approved');
  const rejected = counts.filter(({ decision }) => decision === 'rejected');
  const percent = (part: Count[], whole: Count[]): number =>
    Math.round((1000 * sum(part)) / (sum(whole) || 1)) / 10;
  const timed = sum(counts, 'timed');
  return {
    by_status: Object.fromEntries(tally(counts, 'status')),
    by_decision: Object.fromEntries(tally(counts, 'decision')),
    approval_rate: percent(approved, [...approved, ...rejected]),
    edit_rate: percent(
      approved.filter(({ edited }) => edited),
      approved,
    ),
    avg_review_time_ms: timed === 0 ? null : Math.round(sum(counts, 'review_ms') / timed),
  };
}

function sum(counts: Count[], column: 'reviews' | 'timed' | 'review_ms' = 'reviews'): number {
  return counts.reduce((total, count) => total + count[column], 0);
}

function tally(counts: Count[], by: 'status' | 'decision' | 'template_slug'): Map<string, number> {
  const totals = new Map<string, number>();
  for (const { [by]: key, reviews } of counts)
    if (key !== null) totals.set(key, (totals.get(key) ?? 0) + reviews);
  return totals;
}
