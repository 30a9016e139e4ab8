import type { Outcome } from '@countersign/contracts';
import { Circle, CircleCheck, CircleDot, CircleMinus, CircleX } from 'lucide-react';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useApi } from '../api/index.js';
import { Prose, Text } from '../content/text.js';
import { Section } from '../shell/page.js';
import type { Tone } from '../ui/index.js';
import type { Review } from './review.js';
import { looksOf, nameOf } from './standing.js';

interface Seat {
  review_id: string | null;
  assignee_spec: { role?: string; email?: string; user_id?: string };
  decision: Outcome | 'expired' | null;
  decided_by: string | null;
  feedback: string | null;
}

interface Step extends Seat {
  id: string;
  step_number: number;
  name: string | null;
  guidance: string | null;
  status: keyof typeof STEP_LOOKS;
  condition: string | null;
  quorum: { required: number; seats: Seat[] } | null;
}

export interface Chain {
  name: string | null;
  status: 'active' | 'completed' | 'rejected' | 'aborted';
  steps: Step[];
}

const STEP_LOOKS = {
  pending: [Circle, 'neutral'],
  active: [CircleDot, 'accent'],
  approved: [CircleCheck, 'good'],
  rejected: [CircleX, 'bad'],
  expired: [CircleX, 'neutral'],
  skipped: [CircleMinus, 'neutral'],
} satisfies Record<string, [LucideIcon, Tone]>;

const STATUSES = {
  active: 'The agent may act only when the whole chain has approved.',
  completed: 'Complete: the agent may act.',
  rejected: 'Rejected: the agent may not act.',
  aborted: 'Aborted: the agent may not act.',
};

export function useChain({ id, chain_run_id }: Review): Chain | undefined {
  return useApi<Chain>(`/chain-runs/${chain_run_id}`, {
    follows: [id, chain_run_id ?? ''],
    enabled: chain_run_id !== null,
  }).data;
}

/** Whether this person has filled another seat of the quorum that the review belongs to. */
export function hasTakenSeat(chain: Chain | undefined, { id }: Review, email: string): boolean {
  const seats = chain?.steps.find(({ quorum }) => quorum?.seats.some(({ review_id }) => review_id === id))
    ?.quorum?.seats;
  return seats?.some(({ decided_by }) => decided_by === email) ?? false;
}

function SeatLine({
  seat: { assignee_spec: spec, decision, decided_by, feedback },
}: {
  seat: Seat;
}): ReactNode {
  const waitingFor = spec.role ? `Any ${spec.role}` : (spec.email ?? spec.user_id ?? '');
  return (
    <div className="muted small">
      <Text>
        {decision && decided_by ? `${looksOf(decision).label} by ${nameOf(decided_by)}` : waitingFor}
      </Text>
      {feedback && <Prose>{`“${feedback}”`}</Prose>}
    </div>
  );
}

export function ChainProgress({ chain, review }: { chain: Chain; review: Review }): ReactNode {
  return (
    <Section title="Approval chain" description={STATUSES[chain.status]}>
      <ol className="plain-list chain">
        {chain.steps.map((step) => {
          const { id, status, quorum, review_id, condition } = step;
          const [Icon, tone] = STEP_LOOKS[status];
          const current = step.step_number === review.chain_step_number;
          const name = <Text>{step.name ?? id}</Text>;
          return (
            <li key={id} data-tone={tone} aria-current={current ? 'step' : undefined}>
              <Icon role="img" aria-label={status} aria-hidden={false} />
              <div className="grow">
                <p>{review_id && !current ? <Link href={`/reviews/${review_id}`}>{name}</Link> : name}</p>
                {quorum && (
                  <p className="small">
                    {quorum.seats.filter(({ decision }) => decision === 'approved').length} of{' '}
                    {quorum.required} approvals
                  </p>
                )}
                {(quorum?.seats ?? [step]).map((seat, index) => (
                  <SeatLine key={index} seat={seat} />
                ))}
                {condition && (
                  <p className="muted small">
                    {status === 'skipped' ? 'Skipped. Only if' : 'Only if'}{' '}
                    <code>
                      <Text>{condition}</Text>
                    </code>
                  </p>
                )}
              </div>
            </li>
          );
        })}
      </ol>
    </Section>
  );
}
