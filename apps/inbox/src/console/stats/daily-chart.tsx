import type { ReactNode } from 'react';
import { Bar, XAxis, YAxis } from 'recharts';
import { AXIS, Chart } from '../kit/chart.js';
import { counted, formatCount } from '../kit/index.js';

export interface Day {
  date: string;
  count: number;
}

const DAY = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric', timeZone: 'UTC' });
const formatDay = (date: string): string => DAY.format(new Date(date));

export default function DailyChart({ days }: { days: Day[] }): ReactNode {
  return (
    <Chart
      label="Reviews a day"
      points={days}
      describe={({ date, count }) => `${formatDay(date)}: ${counted(count, 'review')}`}
    >
      <XAxis {...AXIS} dataKey="date" tickFormatter={formatDay} minTickGap={32} />
      <YAxis {...AXIS} width="auto" allowDecimals={false} tickFormatter={formatCount} />
      <Bar dataKey="count" fill="var(--accent-solid)" radius={[3, 3, 0, 0]} isAnimationActive={false} />
    </Chart>
  );
}
