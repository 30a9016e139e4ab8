import type { ReactNode } from 'react';
import { Line, ReferenceLine, XAxis, YAxis } from 'recharts';
import { AXIS, Chart, GUIDE, SERIES } from '../kit/chart.js';
import { counted, formatPercent } from '../kit/index.js';

export interface Band {
  stated: number;
  accuracy: number;
  outcomes: number;
}

const HONEST = [
  { x: 0.5, y: 0.5 },
  { x: 1, y: 1 },
] as const;

export default function CalibrationChart({ bands }: { bands: Band[] }): ReactNode {
  const floor = bands.some(({ accuracy }) => accuracy < 0.5) ? 0 : 0.5;
  const tenths = [0.5, 0.6, 0.7, 0.8, 0.9, 1];
  return (
    <Chart
      label="Measured accuracy against stated confidence"
      points={bands}
      describe={({ stated, accuracy, outcomes }) =>
        `Stated ${formatPercent(stated)}; right in ${formatPercent(accuracy)} of ${counted(outcomes, 'outcome')}`
      }
    >
      <XAxis
        {...AXIS}
        type="number"
        dataKey="stated"
        domain={[0.5, 1]}
        ticks={tenths}
        tickFormatter={formatPercent}
        height={46}
        label={{ value: 'Stated confidence', position: 'insideBottom', fill: 'var(--text-muted)' }}
      />
      <YAxis
        {...AXIS}
        width="auto"
        domain={[floor, 1]}
        ticks={floor ? tenths : [0, 0.25, 0.5, 0.75, 1]}
        tickFormatter={formatPercent}
      />
      <ReferenceLine {...GUIDE} segment={HONEST} />
      <Line {...SERIES} dataKey="accuracy" dot={{ r: 4, fill: 'var(--accent)' }} />
    </Chart>
  );
}
