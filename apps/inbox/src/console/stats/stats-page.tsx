import { OPEN_STATUSES } from '@countersign/contracts/names';
import { ChartColumn } from 'lucide-react';
import { lazy } from 'react';
import type { ReactNode } from 'react';
import { serverNow, useApi } from '../../api/index.js';
import { Page, Section } from '../../shell/page.js';
import { EmptyState, formatSpan, Loaded, Table } from '../../ui/index.js';
import {
  ChartCard,
  counted,
  Figures,
  formatCount,
  formatPercent,
  inWords,
  Meter,
  NONE,
  toneOf,
} from '../kit/index.js';
import type { Day } from './daily-chart.js';

const DailyChart = lazy(() => import('./daily-chart.js'));

interface Breakdown {
  by_status: Partial<Record<string, number>>;
  by_decision: Partial<Record<string, number>>;
  approval_rate: number;
  edit_rate: number;
  avg_review_time_ms: number | null;
}

interface Stats extends Breakdown {
  total: number;
  by_template: { template_slug: string; count: number }[];
  template_breakdowns: Record<string, Breakdown>;
  reviews_per_day: Day[];
}

const DAYS_SHOWN = 30;
const DAY_MS = 86_400_000;

/** The server leaves out days with no reviews. */
function everyDay(days: Day[]): Day[] {
  return Array.from({ length: DAYS_SHOWN }, (_, index) => {
    const date = new Date(serverNow() - (DAYS_SHOWN - 1 - index) * DAY_MS).toISOString().slice(0, 10);
    return days.find((day) => day.date === date) ?? { date, count: 0 };
  });
}

/** A rate of nothing is unknown, not 0%. */
function summarize({ by_status, by_decision: { approved, rejected }, ...rates }: Breakdown): {
  open: number;
  approved: string;
  edited: string;
  time: string;
} {
  return {
    open: OPEN_STATUSES.reduce((sum, status) => sum + (by_status[status] ?? 0), 0),
    approved: approved || rejected ? formatPercent(rates.approval_rate / 100) : NONE,
    edited: approved ? formatPercent(rates.edit_rate / 100) : NONE,
    time: rates.avg_review_time_ms === null ? NONE : formatSpan(rates.avg_review_time_ms),
  };
}

function Report({ stats }: { stats: Stats }): ReactNode {
  const { open, approved, edited, time } = summarize(stats);
  const outcomes = Object.entries({
    ...stats.by_decision,
    expired: stats.by_status.expired,
    still_open: open,
  })
    .flatMap(([name, count]) => (count ? [{ name, count }] : []))
    .sort((left, right) => right.count - left.count);
  const templates = stats.by_template.map((row) => ({
    ...row,
    ...summarize(stats.template_breakdowns[row.template_slug] as Breakdown),
  }));
  return (
    <>
      <Figures
        figures={[
          { label: 'Open', value: formatCount(open), note: `Of ${counted(stats.total, 'review')}` },
          { label: 'Approved', value: approved, note: 'Of those approved or rejected' },
          { label: 'Edited first', value: edited, note: 'Of those approved' },
          { label: 'Time to decide', value: time, note: 'On average' },
        ]}
      />
      <Section title="Reviews a day" description={`Submitted in the last ${DAYS_SHOWN} days, by UTC date.`}>
        <ChartCard>
          <DailyChart days={everyDay(stats.reviews_per_day)} />
        </ChartCard>
      </Section>
      <Section title="Outcomes">
        <Table
          label="Outcomes"
          rows={outcomes}
          rowKey={({ name }) => name}
          columns={[
            { header: 'Outcome', cell: ({ name }) => inWords(name) },
            { header: 'Reviews', cell: ({ count }) => formatCount(count), end: true },
            {
              header: 'Share',
              cell: ({ name, count }) => (
                <Meter share={count / stats.total} tone={toneOf(name)}>
                  {formatPercent(count / stats.total)}
                </Meter>
              ),
            },
          ]}
        />
      </Section>
      {templates.length > 0 && (
        <Section title="By template">
          <Table
            label="By template"
            rows={templates}
            rowKey={({ template_slug }) => template_slug}
            columns={[
              { header: 'Template', cell: ({ template_slug }) => template_slug },
              { header: 'Reviews', cell: ({ count }) => formatCount(count), end: true },
              { header: 'Open', cell: (row) => formatCount(row.open), end: true, wideOnly: true },
              { header: 'Approved', cell: (row) => row.approved, end: true },
              { header: 'Edited first', cell: (row) => row.edited, end: true, wideOnly: true },
              { header: 'Time to decide', cell: (row) => row.time, end: true, wideOnly: true },
            ]}
          />
        </Section>
      )}
    </>
  );
}

export default function StatsPage(): ReactNode {
  return (
    <Page title="Stats">
      <Loaded query={useApi<Stats>('/stats', { follows: ['review'] })}>
        {(stats) =>
          stats.total > 0 ? (
            <Report stats={stats} />
          ) : (
            <EmptyState icon={ChartColumn} title="No reviews yet">
              Volumes, approval rates and review times appear here.
            </EmptyState>
          )
        }
      </Loaded>
    </Page>
  );
}
