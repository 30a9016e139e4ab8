import type { Page } from '@countersign/contracts';
import { ListFilter, Search, X } from 'lucide-react';
import { useEffect, useEffectEvent, useRef, useState } from 'react';
import type { ReactNode } from 'react';
import { useApi } from '../api/index.js';
import { spellHidden } from '../content/hidden-characters.js';
import { looksOf, PRIORITY_LOOKS } from '../review/standing.js';
import { Button, IconButton, Input, Menu, MenuChoices, Segmented, useShortcut } from '../ui/index.js';
import type { Filters } from './queue.js';

const TYPING_MS = 200;

const WHO = [
  { value: '', label: 'All' },
  { value: 'mine', label: 'Mine' },
  { value: 'unassigned', label: 'Unassigned' },
];
const PRIORITIES = Object.entries(PRIORITY_LOOKS).map(([value, { label, icon }]) => ({ value, label, icon }));
const OUTCOMES = (['approved', 'rejected', 'confirmed', 'vetoed', 'expired'] as const).map((value) => ({
  value,
  label: looksOf(value).label,
}));

interface FilterProps {
  filters: Filters;
  onChange: (change: Filters) => void;
}

export function WhoFilter({ filters, onChange }: FilterProps): ReactNode {
  return (
    <Segmented
      label="Whose reviews"
      value={filters.who ?? ''}
      options={WHO}
      onChange={(who) => onChange({ who })}
    />
  );
}

function SearchBox({
  filters: { search = '' },
  onChange,
  onEnter,
}: FilterProps & { onEnter: () => void }): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  // What has been typed and has not yet reached the address.
  const [typed, setTyped] = useState<string>();
  const apply = useEffectEvent((text: string) => {
    onChange({ search: text.replace(/[\p{Cc}\p{Cs}]/gu, ' ') });
    setTyped(undefined);
  });
  useEffect(() => {
    if (typed === undefined) return;
    const timer = setTimeout(() => apply(typed), TYPING_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  useShortcut('/', () => input.current?.select());
  return (
    <div className="grow search">
      <Search className="muted" />
      <Input
        ref={input}
        type="search"
        aria-label="Search reviews"
        aria-keyshortcuts="/"
        placeholder="Search"
        maxLength={200}
        value={typed ?? search}
        onChange={({ target }) => setTyped(target.value)}
        onKeyDown={({ key, currentTarget }) => {
          if (key === 'Escape') setTyped('');
          if (key === 'Escape' || key === 'Enter') currentTarget.blur();
          if (key === 'Enter' && typed === undefined) onEnter();
        }}
      />
    </div>
  );
}

export function QueueFilters({
  ended,
  ...props
}: FilterProps & { ended: boolean; onEnter: () => void }): ReactNode {
  const { filters, onChange } = props;
  const templates =
    useApi<Page<{ slug: string; name: string }>>('/templates', { follows: ['template'] }).data?.items ?? [];
  const groups = [
    { name: 'priority', label: 'Priority', options: PRIORITIES },
    ...(ended ? [{ name: 'outcome', label: 'Outcome', options: OUTCOMES } as const] : []),
    {
      name: 'template',
      label: 'Template',
      options: templates.map(({ slug, name }) => ({ value: slug, label: spellHidden(name) })),
    },
  ] as const;
  return (
    <div className="row wrap queue-filters">
      <SearchBox {...props} />
      <Menu trigger={<IconButton icon={ListFilter} label="Filter" />}>
        {groups.map(({ name, label, options }) => (
          <MenuChoices
            key={name}
            label={label}
            value={filters[name] ?? ''}
            options={options}
            onChange={(value) => onChange({ [name]: value === filters[name] ? '' : value })}
          />
        ))}
      </Menu>
      <div className="row wrap chips">
        {groups.map(
          ({ name, label, options }) =>
            filters[name] && (
              <Button key={name} compact title="Remove this filter" onClick={() => onChange({ [name]: '' })}>
                {label}: {options.find(({ value }) => value === filters[name])?.label ?? filters[name]}
                <X />
              </Button>
            ),
        )}
      </div>
    </div>
  );
}
