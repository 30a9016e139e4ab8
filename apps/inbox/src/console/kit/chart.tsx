import type { ReactNode } from 'react';
import { CartesianGrid, ComposedChart, Tooltip } from 'recharts';

export const AXIS = { tickLine: false, axisLine: false, tickMargin: 6, tick: { fill: 'var(--text-muted)' } };
export const SERIES = { isAnimationActive: false, stroke: 'var(--accent)', strokeWidth: 2 };
export const GUIDE = { stroke: 'var(--text-muted)', strokeDasharray: '4 4' };

interface ChartProps<Point> {
  label: string;
  points: Point[];
  /** What a point says when it is pointed at, or reached with the arrow keys. */
  describe: (point: Point) => ReactNode;
  height?: number;
  children: ReactNode;
}

/** The frame that every chart shares. Load charts lazily: the library is as large as the rest of the inbox. */
export function Chart<Point>({
  label,
  points,
  describe,
  height = 220,
  children,
}: ChartProps<Point>): ReactNode {
  return (
    <ComposedChart
      className="chart"
      aria-label={label}
      data={points}
      responsive
      style={{ width: '100%', height }}
      margin={{ top: 8, right: 14, bottom: 0, left: 0 }}
    >
      <CartesianGrid vertical={false} stroke="var(--line)" />
      <Tooltip
        isAnimationActive={false}
        cursor={{ stroke: 'var(--line-strong)' }}
        content={({ payload: [entry] }) =>
          entry && (
            <div className="chart-tip" role="status">
              {describe(entry.payload as Point)}
            </div>
          )
        }
      />
      {children}
    </ComposedChart>
  );
}
