import type { WorkflowStepResource, WorkUnitResource } from '@countersign/contracts';
import { lazy } from 'react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useApi } from '../../api/index.js';
import { Text } from '../../content/text.js';
import { Section } from '../../shell/page.js';
import { Facts, Notice, RelativeTime } from '../../ui/index.js';
import { ChartCard, counted, formatPercent, Status, Tags } from '../kit/index.js';
import { Outcome } from './outcome.js';
import { Rounds } from './rounds.js';

const ConfidenceChart = lazy(() => import('./confidence-chart.js'));

function Evidence({ unit }: { unit: WorkUnitResource }): ReactNode {
  const { name, requirements: gate, evaluations, backing } = unit;
  const latest = evaluations.at(-1);
  if (!gate)
    return (
      <Facts
        facts={[
          ['Work', <Text>{name}</Text>],
          ['Review', 'None is required'],
        ]}
      />
    );
  const backed = backing?.outcomes
    ? `${counted(backing.outcomes, 'outcome')}, ${formatPercent(backing.accuracy)} right`
    : 'No outcomes yet';
  return (
    <div className="side-by-side evidence">
      <div className="card">
        <Facts
          facts={[
            ['Work', <Text>{name}</Text>],
            [
              unit.verdict ? 'Verdict' : 'Leaning',
              latest && (
                <>
                  <Status>{latest.verdict}</Status> at {formatPercent(latest.confidence)}
                </>
              ),
            ],
            [
              'Needs',
              `${formatPercent(gate.minimum_confidence)}, from ${gate.minimum_reviews} to ${gate.maximum_reviews} reviews`,
            ],
            [
              'Competencies',
              gate.reviewer_competency_names.length > 0 && <Tags>{gate.reviewer_competency_names}</Tags>,
            ],
            ['Backed by', latest && backed],
            [
              'Spot check',
              unit.spot_check && <Link href={`/reviews/${unit.spot_check.review_id}`}>Open the review</Link>,
            ],
            ['Truth', <Outcome unit={unit} />],
          ]}
        />
      </div>
      {latest && (
        <ChartCard>
          <ConfidenceChart evaluations={evaluations} gate={gate} />
        </ChartCard>
      )}
    </div>
  );
}

export function Step({ step, runId }: { step: WorkflowStepResource; runId: string }): ReactNode {
  const { step_id, name, kind, outcome, exception, deadline_at, work_unit_id, review_id, rounds } = step;
  const { data: unit } = useApi<WorkUnitResource>(`/work-units/${work_unit_id}`, {
    enabled: work_unit_id !== null,
    follows: [runId, work_unit_id ?? runId],
  });
  return (
    <Section
      title={name ?? (kind === 'ask' ? 'Ask a person' : 'Call a service')}
      description={
        <>
          <code>{step_id}</code>
          {!outcome && deadline_at && (
            <>
              {' '}
              · due <RelativeTime at={deadline_at} />
            </>
          )}
        </>
      }
      actions={<Status>{outcome ?? 'running'}</Status>}
    >
      {exception && <Notice tone={outcome === 'failure' ? 'bad' : 'warn'}>{exception.message}</Notice>}
      {review_id && (
        <div className="card row">
          <p className="grow">{outcome ? 'A person was asked.' : 'Waiting for a person to decide.'}</p>
          <Link className="button" href={`/reviews/${review_id}`}>
            Open the review
          </Link>
        </div>
      )}
      {unit && <Evidence unit={unit} />}
      {rounds.length > 0 && <Rounds rounds={rounds} unit={unit} endedAt={step.ended_at} />}
    </Section>
  );
}
