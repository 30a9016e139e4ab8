import type { CalibrationResource } from '@countersign/contracts';
import { lazy } from 'react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useApi } from '../../api/index.js';
import { Section } from '../../shell/page.js';
import { Loaded, Table } from '../../ui/index.js';
import { ChartCard, formatCount, formatPercent, Nothing } from '../kit/index.js';

const CalibrationChart = lazy(() => import('./calibration-chart.js'));

function Measured({ bins }: CalibrationResource): ReactNode {
  const bands = bins.flatMap(({ mean_confidence: stated, accuracy, ...bin }) =>
    stated === null || accuracy === null ? [] : [{ ...bin, stated, accuracy }],
  );
  if (bands.length === 0) {
    return (
      <Nothing>
        No outcomes yet, so confidence rests on agreement alone. <Link href="/spot-checks">Spot checks</Link>{' '}
        and reported outcomes measure it.
      </Nothing>
    );
  }
  return (
    <div className="side-by-side evidence">
      <Table
        label="Calibration"
        rows={bands}
        rowKey={({ from }) => from}
        columns={[
          { header: 'Stated', cell: ({ stated }) => formatPercent(stated) },
          { header: 'Really right', cell: ({ accuracy }) => formatPercent(accuracy), end: true },
          { header: 'Outcomes', cell: ({ outcomes }) => formatCount(outcomes), end: true },
        ]}
      />
      <ChartCard>
        <CalibrationChart bands={bands} />
      </ChartCard>
    </div>
  );
}

export function Calibration({ competency }: { competency?: string }): ReactNode {
  return (
    <Section
      title="Calibration"
      description="How often verdicts proved right. Below the dashed line, confidence was too high."
    >
      <Loaded
        query={useApi<CalibrationResource>('/calibration', {
          params: { competency },
          follows: ['work_unit'],
        })}
      >
        {(calibration) => <Measured {...calibration} />}
      </Loaded>
    </Section>
  );
}
