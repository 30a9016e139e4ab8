import type { QueueRow } from '@countersign/contracts';
import { Timer } from 'lucide-react';
import { memo } from 'react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { spellHidden } from '../content/hidden-characters.js';
import { Text } from '../content/text.js';
import { nameOf, PRIORITY_LOOKS, StandingBadge, standingOf } from '../review/standing.js';
import { Avatar, Badge, formatSpan, RelativeTime, useClock } from '../ui/index.js';

const SOON_MS = 3_600_000;

function Deadline({ at }: { at: string }): ReactNode {
  const left = useClock((now) => formatSpan(Date.parse(at) - now));
  const soon = useClock((now) => Date.parse(at) - now < SOON_MS);
  return (
    <Badge icon={Timer} tone={soon ? 'warn' : 'neutral'} title="Time left">
      {left}
    </Badge>
  );
}

interface RowProps {
  row: QueueRow;
  href: string;
  current: boolean;
  selected: boolean;
  /** Absent where there is nothing to decide. */
  onSelect?: (row: QueueRow, asRange: boolean) => void;
}

export const Row = memo(function Row({ row, href, current, selected, onSelect }: RowProps): ReactNode {
  const { title, excerpt, template, step, holder, expires_at } = row;
  const { icon: Icon, label, tone } = PRIORITY_LOOKS[row.priority];
  const standing = standingOf(row);
  return (
    <div className="queue-row" data-selected={selected || undefined}>
      <label className="row-mark" data-tone={tone} title={`${label} priority`}>
        <Icon />
        {onSelect && (row.can_decide || selected) && (
          <input
            type="checkbox"
            tabIndex={current ? 0 : -1}
            aria-label={`Select ${spellHidden(title)}`}
            checked={selected}
            onChange={({ nativeEvent }) => onSelect(row, (nativeEvent as MouseEvent).shiftKey)}
          />
        )}
      </label>
      <Link href={href} aria-current={current ? 'true' : undefined}>
        <span className="row">
          <strong className="grow truncate">
            <Text>{title}</Text>
          </strong>
          <span className="visually-hidden">{label} priority.</span>
          <span className="muted small">
            <RelativeTime at={row.created_at} bare />
          </span>
        </span>
        <span className="row small">
          <span className="grow truncate muted">
            <Text>{excerpt || (template ?? '')}</Text>
          </span>
          {step && <Badge title="Its step in an approval chain">{`Step ${step.number}/${step.total}`}</Badge>}
          {standing !== 'pending' && <StandingBadge standing={standing} />}
          {expires_at && standing === row.status && <Deadline at={expires_at} />}
          {holder && (
            <span
              className="row"
              role="img"
              aria-label={`For ${nameOf(holder)}`}
              title={`For ${nameOf(holder)}`}
            >
              <Avatar name={holder} />
            </span>
          )}
        </span>
      </Link>
    </div>
  );
});
