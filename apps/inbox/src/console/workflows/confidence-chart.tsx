import type { EvaluationResource, GateResource } from '@countersign/contracts';
import type { ReactNode } from 'react';
import { Line, ReferenceLine, XAxis, YAxis } from 'recharts';
import type { DotItemDotProps } from 'recharts';
import { AXIS, Chart, GUIDE, SERIES } from '../kit/chart.js';
import { formatPercent } from '../kit/index.js';

function VerdictDot({ cx, cy, payload }: DotItemDotProps): ReactNode {
  const fill = (payload as EvaluationResource).verdict === 'yes' ? 'var(--good)' : 'var(--bad)';
  return <circle cx={cx} cy={cy} r={5} fill={fill} stroke="var(--surface)" strokeWidth={2} />;
}

export default function ConfidenceChart({
  evaluations,
  gate,
}: {
  evaluations: EvaluationResource[];
  gate: GateResource;
}): ReactNode {
  const threshold = `Threshold ${formatPercent(gate.minimum_confidence)}`;
  const points = evaluations.map((evaluation, index) => ({ ...evaluation, review: index + 1 }));
  return (
    <Chart
      label="Confidence after each review"
      points={points}
      describe={({ review, verdict, confidence }) =>
        `Review ${review}: ${formatPercent(confidence)} sure of ${verdict}`
      }
    >
      <XAxis
        {...AXIS}
        dataKey="review"
        padding={{ left: 28, right: 16 }}
        tickFormatter={(review: number) => `Review ${review}`}
      />
      <YAxis
        {...AXIS}
        width="auto"
        domain={[0.5, 1]}
        ticks={[0.5, 0.6, 0.7, 0.8, 0.9, 1]}
        tickFormatter={formatPercent}
      />
      <ReferenceLine
        {...GUIDE}
        y={gate.minimum_confidence}
        ifOverflow="extendDomain"
        label={{ value: threshold, position: 'insideBottomLeft', fill: 'var(--text-muted)' }}
      />
      <Line {...SERIES} dataKey="confidence" dot={VerdictDot} activeDot={false} />
    </Chart>
  );
}
