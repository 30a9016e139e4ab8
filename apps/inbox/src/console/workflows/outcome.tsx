import type { OutcomeSource, WorkUnitSummary } from '@countersign/contracts';
import type { ReactNode } from 'react';
import { api } from '../../api/index.js';
import { useSession } from '../../session/session.js';
import { Badge, Button, Field } from '../../ui/index.js';
import { Choice, CommandDialog, useDialog } from '../kit/index.js';

const SOURCES: Record<OutcomeSource, string> = {
  api: 'Reported',
  spot_check: 'Spot check',
  escalation: 'Escalation',
};

/** How the verdict held up against the truth, or the way to report that truth. */
export function Outcome({ unit: { id, status, verdict, outcome } }: { unit: WorkUnitSummary }): ReactNode {
  const [dialog, open] = useDialog();
  const { may } = useSession();
  if (outcome) {
    const tone = verdict === null ? 'neutral' : verdict === outcome.truth ? 'good' : 'bad';
    const judgement = {
      neutral: `Really a ${outcome.truth}`,
      good: 'Verdict was right',
      bad: 'Verdict was wrong',
    }[tone];
    return (
      <span className="row wrap">
        <Badge tone={tone}>{judgement}</Badge>
        <span className="muted small">{SOURCES[outcome.source]}</span>
      </span>
    );
  }
  if (status === 'open' || !may('workflows:write')) return <span className="muted">Not known</span>;
  const report = (close: () => void): ReactNode => (
    <CommandDialog
      title="Report what was really true"
      action="Report"
      run={(form) => api.post(`/work-units/${id}/outcome`, { truth: form.get('truth') })}
      done={() => 'Outcome reported'}
      onClose={close}
    >
      <Field
        label="Did the work deserve a yes?"
        hint="Report good and bad outcomes alike, or confidence will lean one way."
      >
        <Choice name="truth" required options={{ '': 'Choose…', yes: 'Yes', no: 'No' }} />
      </Field>
    </CommandDialog>
  );
  return (
    <>
      <Button compact onClick={() => open(report)}>
        Report outcome
      </Button>
      {dialog}
    </>
  );
}
