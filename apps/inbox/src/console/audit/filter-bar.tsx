import { useEffect, useEffectEvent, useState } from 'react';
import type { ComponentProps, ReactNode } from 'react';
import { Field, Input } from '../../ui/index.js';
import { Choice, splitTyped } from '../kit/index.js';

export const FILTERS = ['actor', 'action', 'resource_type', 'resource_id', 'from', 'to'] as const;
export type Filters = Record<(typeof FILTERS)[number], string>;

const KINDS = {
  '': 'Anything',
  review: 'Reviews',
  chain: 'Chain runs',
  link: 'Signers’ links',
  note: 'Notes',
  delivery: 'Deliveries',
  template: 'Templates',
  key: 'API keys',
  person: 'People',
  project: 'Project settings',
  audit: 'Exports',
  workflow: 'Workflows',
  workflow_run: 'Workflow runs',
  work_unit: 'Work units',
  agent: 'Agents',
  model: 'The trust model',
};

const COMMON_ACTIONS = [
  'review.created',
  'review.decided',
  'review.erased',
  'callback.replayed',
  'delivery.failed',
  'template.updated',
  'key.issued',
  'key.revoked',
  'person.invited',
  'person.role_changed',
  'person.signed_in',
  'project.configured',
  'project.secret_rotated',
  'audit.exported',
];

const PAUSE_MS = 300;

interface TypedProps extends ComponentProps<'input'> {
  value: string;
  apply: (text: string) => void;
}

/** Applies its text once the typing pauses. */
function Typed({ value, apply, ...rest }: TypedProps): ReactNode {
  const [typed, setTyped] = useState<string>();
  const onPause = useEffectEvent((text: string) => apply(text.trim()));
  useEffect(() => {
    if (typed === undefined) return;
    const timer = setTimeout(() => onPause(typed), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  const leave = (): void => {
    if (typed !== undefined) apply(typed.trim());
    setTyped(undefined);
  };
  return (
    <Input
      autoComplete="off"
      {...rest}
      value={typed ?? value}
      onChange={({ target }) => setTyped(target.value)}
      onBlur={leave}
    />
  );
}

/** The address holds an instant, so a link means the same in any time zone. The input shows it in local time. */
function toLocal(instant: string): string {
  const date = new Date(instant);
  if (Number.isNaN(date.getTime())) return '';
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

function toInstant(local: string, extraMs = 0): string {
  return local && new Date(new Date(local).getTime() + extraMs).toISOString();
}

export function FilterBar({
  filters,
  change,
}: {
  filters: Filters;
  change: (changes: Partial<Filters>) => void;
}): ReactNode {
  const time = { type: 'datetime-local', max: '9999-12-31T00:00' };
  return (
    <div className="filter-bar audit-filters" role="search" aria-label="Filters">
      <Field label="Actor">
        <Typed placeholder="Email or key name" value={filters.actor} apply={(actor) => change({ actor })} />
      </Field>
      <Field label="Action">
        <Typed
          placeholder="Any"
          list="audit-actions"
          value={filters.action}
          apply={(text) => change({ action: splitTyped(text, /[\s,]/).join(',') })}
        />
      </Field>
      <Field label="About">
        <Choice
          options={KINDS}
          value={filters.resource_type}
          onChange={({ target }) => change({ resource_type: target.value })}
        />
      </Field>
      <Field label="Resource ID">
        <Typed
          placeholder="Any"
          value={filters.resource_id}
          apply={(resource_id) => change({ resource_id })}
        />
      </Field>
      <Field label="From">
        <Typed
          {...time}
          value={toLocal(filters.from)}
          apply={(local) => change({ from: toInstant(local) })}
        />
      </Field>
      <Field label="Through">
        <Typed
          {...time}
          value={toLocal(filters.to)}
          apply={(local) => change({ to: toInstant(local, 59_999) })}
        />
      </Field>
      <datalist id="audit-actions">
        {COMMON_ACTIONS.map((action) => (
          <option key={action} value={action} />
        ))}
      </datalist>
    </div>
  );
}
