import type { ExactJson } from '@countersign/contracts/json';
import { Route, Timer } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { JsonView } from '../content/json-view.js';
import { stringOf } from '../content/json.js';
import { OutsideLink } from '../content/outside-link.js';
import { Text } from '../content/text.js';
import { Section } from '../shell/page.js';
import { Badge, Countdown, Facts, RelativeTime } from '../ui/index.js';
import { outcomeOf } from './answering.js';
import { isUndecided } from './review.js';
import type { Review } from './review.js';
import { nameOf, PRIORITY_LOOKS, StandingBadge, standingOf } from './standing.js';

const AT_DEADLINE = { expire: 'Expires', auto_approve: 'Approves itself', auto_reject: 'Rejects itself' };
const REVERSIBILITY = {
  reversible: 'Reversible',
  costly_reversible: 'Costly to reverse',
  irreversible: 'Irreversible',
};

function Origin({ kind, id }: NonNullable<Review['origin']>): ReactNode {
  return kind === 'spot_check' ? 'A spot check' : <Link href={`/runs/${id}`}>A workflow run</Link>;
}

/** What should weigh on the decision, kept beside the title at every width. */
export function ReviewBadges({ review }: { review: Review }): ReactNode {
  const { priority, irreversibility, confidence, expires_at, timeout_action } = review;
  const { label, ...looks } = PRIORITY_LOOKS[priority];
  return (
    <>
      <StandingBadge standing={outcomeOf(review) ?? standingOf(review)} />
      {review.chain_step_number && (
        <Badge icon={Route}>
          Step {review.chain_step_number} of {review.chain_total_steps}
        </Badge>
      )}
      {priority !== 'normal' && <Badge {...looks}>{label} priority</Badge>}
      {expires_at && timeout_action && isUndecided(review) && (
        <Badge icon={Timer} tone={timeout_action === 'expire' ? 'neutral' : 'warn'}>
          {AT_DEADLINE[timeout_action]} in <Countdown to={expires_at} />
        </Badge>
      )}
      {irreversibility && (
        <Badge tone={irreversibility === 'irreversible' ? 'bad' : 'neutral'}>
          {REVERSIBILITY[irreversibility]}
        </Badge>
      )}
      {confidence !== null && (
        <Badge title={`The agent’s own estimate: ${confidence}`}>
          {Math.floor(confidence * 100 + 1e-9)}% confident
        </Badge>
      )}
    </>
  );
}

function Members({ title, value }: { title: string; value: ExactJson | undefined }): ReactNode {
  if (!value?.members.size) return null;
  return (
    <Section title={title}>
      <dl className="facts">
        {[...value.members].map(([key, member]) => [
          <dt key="name">
            <Text>{key}</Text>
          </dt>,
          <dd key="value">
            {member.kind === 'string' ? (
              <Text>{stringOf(member) as string}</Text>
            ) : (
              <JsonView value={member} />
            )}
          </dd>,
        ])}
      </dl>
    </Section>
  );
}

export function ReviewFacts({ review }: { review: Review }): ReactNode {
  const { details, origin, current_version: version, max_iterations, trace_url, approved_digest } = review;
  const text = (value: string | null | undefined): ReactNode => value && <Text>{value}</Text>;
  const detail = (name: string): ReactNode => text(stringOf(details?.members.get(name)));
  return (
    <>
      <Section title="Details">
        <Facts
          facts={[
            ['From', origin ? <Origin {...origin} /> : text(nameOf(review.created_by))],
            ['Submitted', <RelativeTime at={review.created_at} />],
            ['Template', text(review.template?.name)],
            ['Assignee', text(review.assignee ? nameOf(review.assignee) : 'Anyone')],
            ['Claimed by', text(review.claimed_by && nameOf(review.claimed_by))],
            [
              'Version',
              version > 1 && (max_iterations === null ? version : `${version} of ${max_iterations + 1}`),
            ],
            ['External id', detail('external_id')],
            ['Agent key', detail('agent_key')],
            ['Workflow', detail('workflow_key')],
            ['Trace', trace_url && <OutsideLink address={trace_url} />],
            ['Id', <code className="muted">{review.id}</code>],
            ['Digest', approved_digest && <code className="muted">{approved_digest}</code>],
          ]}
        />
      </Section>
      <Members title="Agent" value={details?.members.get('agent')} />
      <Members title="Metadata" value={review.metadata} />
    </>
  );
}
