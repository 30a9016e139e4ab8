import type { CalibrationResource, SpotChecksResource, WorkUnitSummary } from '@countersign/contracts';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { api, useApi } from '../../api/index.js';
import { Text } from '../../content/text.js';
import { useSession } from '../../session/session.js';
import { Page, Section } from '../../shell/page.js';
import { Field, Input, Loaded, RelativeTime, Table } from '../../ui/index.js';
import {
  Figures,
  formatCount,
  formatPercent,
  Named,
  Nothing,
  Paged,
  SettingsForm,
  Status,
} from '../kit/index.js';
import { OpenChecks } from './open-checks.js';
import { Outcome } from './outcome.js';

const FOLLOWS = ['work_unit'];

function Resolved(): ReactNode {
  const work = ({ name, workflow, instance_uuid }: WorkUnitSummary): ReactNode => (
    <Named detail={workflow}>
      <Link className="row-opener" href={`/runs/${instance_uuid}`}>
        <Text>{name}</Text>
      </Link>
    </Named>
  );
  const verdict = (unit: WorkUnitSummary): ReactNode =>
    unit.spot_check?.open ? (
      <span className="muted">Being checked</span>
    ) : (
      <span className="unbroken">
        <Status>{unit.verdict ?? unit.status}</Status>{' '}
        <span className="wide-only">at {formatPercent(unit.confidence)}</span>
      </span>
    );
  return (
    <Section title="Resolved work" description="Newest first, with the truth where it is known.">
      <Paged<WorkUnitSummary>
        path="/work-units"
        params={{ status: 'resolved', limit: 15 }}
        follows={FOLLOWS}
        empty={<Nothing>No work has resolved yet.</Nothing>}
      >
        {(units) => (
          <Table
            label="Resolved work"
            rows={units}
            rowKey={({ id }) => id}
            columns={[
              { header: 'Work', cell: work },
              { header: 'Verdict', cell: verdict },
              { header: 'Truth', cell: (unit) => <Outcome unit={unit} /> },
              {
                header: 'Made',
                cell: ({ created_at }) => <RelativeTime at={created_at} />,
                end: true,
                wideOnly: true,
              },
            ]}
          />
        )}
      </Paged>
    </Section>
  );
}

function Policy({ rate, max_open }: SpotChecksResource): ReactNode {
  const save = (form: FormData): Promise<unknown> =>
    api.patch('/spot-checks', {
      rate: Number(form.get('percent')) / 100,
      max_open: Number(form.get('max_open')),
    });
  return (
    <Section title="Policy">
      <SettingsForm saved={[rate, max_open]} save={save}>
        <Field
          label="Percent of resolved work to check"
          hint="More is checked while outcomes are few. 0 turns checks off."
        >
          <Input
            name="percent"
            type="number"
            required
            min={0}
            max={100}
            step="any"
            defaultValue={Number((100 * rate).toPrecision(12))}
          />
        </Field>
        <Field label="Most checks open at once" hint="No more are asked for until one is answered.">
          <Input name="max_open" type="number" required min={1} max={1000} defaultValue={max_open} />
        </Field>
      </SettingsForm>
    </Section>
  );
}

function Overview({ checks }: { checks: SpotChecksResource }): ReactNode {
  const { may } = useSession();
  const { outcomes = 0, bins = [] } =
    useApi<CalibrationResource>('/calibration', { follows: FOLLOWS }).data ?? {};
  const right = bins.reduce((sum, bin) => sum + bin.outcomes * (bin.accuracy ?? 0), 0);
  return (
    <>
      <Figures
        figures={[
          {
            label: 'Waiting',
            value: formatCount(checks.open.length),
            note: `Of at most ${formatCount(checks.max_open)}`,
          },
          {
            label: 'Sampled now',
            value: formatPercent(checks.current_rate),
            note: `Settling to ${formatPercent(checks.rate)}`,
          },
          { label: 'Outcomes', value: formatCount(outcomes), note: 'Checked or reported' },
          {
            label: 'Verdicts right',
            value: formatPercent(outcomes ? right / outcomes : null),
            note: <Link href="/agents">See calibration</Link>,
          },
        ]}
      />
      <Section
        title="Waiting for a person"
        description="A random sample of resolved work. The answers keep confidence honest."
      >
        <OpenChecks checks={checks.open} />
      </Section>
      <Resolved />
      {may('workflows:write') && <Policy {...checks} />}
    </>
  );
}

export default function SpotChecksPage(): ReactNode {
  return (
    <Page title="Spot checks">
      <Loaded query={useApi<SpotChecksResource>('/spot-checks', { follows: FOLLOWS })}>
        {(checks) => <Overview checks={checks} />}
      </Loaded>
    </Page>
  );
}
