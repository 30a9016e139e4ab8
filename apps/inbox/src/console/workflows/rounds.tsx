import type { RoundDecision, WorkflowRoundResource as Round, WorkUnitResource } from '@countersign/contracts';
import type { ReactNode } from 'react';
import { Badge, Table } from '../../ui/index.js';
import { counted, formatPercent, Named, NONE, Status } from '../kit/index.js';
import { AgentName } from './agent-name.js';
import { Elapsed } from './elapsed.js';

const DECISIONS: Record<RoundDecision, string> = {
  continue: 'Too few reviews',
  add_review: 'Not sure enough',
  resolve: 'Resolved',
  halt: 'Halted',
};

const EXCLUSIONS = { repeat: 'Answered before', producer: 'Made the work' };

function who({
  role,
  agent_name_sha256: digest,
  answered_at,
  refused_callbacks,
  last_refusal,
}: Round): ReactNode {
  const refusals =
    last_refusal && `${counted(refused_callbacks, 'callback')} refused: ${last_refusal.message}`;
  return (
    <Named detail={refusals}>
      {digest ? (
        <AgentName digest={digest} />
      ) : (
        <span className="muted">{answered_at ? `Unnamed ${role}` : 'No answer'}</span>
      )}
    </Named>
  );
}

export function Rounds({
  rounds,
  unit,
  endedAt,
}: {
  rounds: Round[];
  unit?: WorkUnitResource;
  endedAt: string | null;
}): ReactNode {
  const reviews = rounds.filter(({ role }) => role === 'reviewer');
  // The latest evaluation weighs every answer so far, in order.
  const weighed = unit?.evaluations.at(-1)?.answers ?? [];
  const weight = (round: Round): ReactNode => {
    const answer = weighed[reviews.indexOf(round)];
    if (!answer) return NONE;
    if (answer.excluded) return <Badge tone="warn">{EXCLUSIONS[answer.excluded]}</Badge>;
    return (
      <span title="The log-odds that this answer lends to its own side">{answer.weight.toFixed(2)}</span>
    );
  };
  return (
    <Table
      label="Rounds"
      rows={rounds}
      rowKey={({ number }) => number}
      columns={[
        {
          header: 'Round',
          cell: (round) => (
            <span className="unbroken">
              {round.role === 'producer' ? 'Work' : `Review ${reviews.indexOf(round) + 1}`}
            </span>
          ),
        },
        { header: 'Agent', cell: who },
        { header: 'Answer', cell: ({ answer }) => (answer ? <Status>{answer}</Status> : NONE) },
        {
          header: 'Trust',
          cell: (round) => formatPercent(weighed[reviews.indexOf(round)]?.trust),
          end: true,
          wideOnly: true,
        },
        { header: 'Weight', cell: weight, end: true, wideOnly: true },
        {
          header: 'Confidence',
          cell: ({ evaluation }) => formatPercent(evaluation?.confidence),
          end: true,
          wideOnly: true,
        },
        {
          header: 'Then',
          cell: ({ evaluation }) => (evaluation ? DECISIONS[evaluation.decision] : NONE),
          wideOnly: true,
        },
        {
          header: 'Took',
          cell: ({ opened_at, answered_at }) => <Elapsed from={opened_at} to={answered_at ?? endedAt} />,
          end: true,
          wideOnly: true,
        },
      ]}
    />
  );
}
