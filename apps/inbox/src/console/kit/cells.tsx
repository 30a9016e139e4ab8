import { Ellipsis } from 'lucide-react';
import type { ReactNode } from 'react';
import { Text } from '../../content/text.js';
import { Badge, IconButton, Menu } from '../../ui/index.js';
import type { Tone } from '../../ui/index.js';
import { inWords } from './format.js';

const TONES: Partial<Record<string, Tone>> = {
  active: 'good',
  approved: 'good',
  completed: 'good',
  confirmed: 'good',
  delivered: 'good',
  yes: 'good',
  monitoring: 'accent',
  pending: 'accent',
  running: 'accent',
  halt: 'warn',
  halted: 'warn',
  invited: 'warn',
  timeout: 'warn',
  failed: 'bad',
  failure: 'bad',
  no: 'bad',
  rejected: 'bad',
  vetoed: 'bad',
};

export function toneOf(status: string): Tone {
  return TONES[status] ?? 'neutral';
}

export function Status({ children }: { children: string }): ReactNode {
  return <Badge tone={toneOf(children)}>{inWords(children)}</Badge>;
}

interface NamedProps {
  children: ReactNode;
  detail?: string | null;
  /** What has a column of its own on a wide screen. */
  onPhone?: ReactNode;
}

/** A row's name, with a quieter line beneath. */
export function Named({ children, detail, onPhone }: NamedProps): ReactNode {
  return (
    <div className="named">
      <div>{typeof children === 'string' ? <Text>{children}</Text> : children}</div>
      {detail && (
        <div className="muted small">
          <Text>{detail}</Text>
        </div>
      )}
      {onPhone && <div className="phone-only">{onPhone}</div>}
    </div>
  );
}

export function Tags({ children }: { children: readonly string[] }): ReactNode {
  return (
    <span className="tags">
      {children.map((tag) => (
        <Badge key={tag}>
          <Text>{tag}</Text>
        </Badge>
      ))}
    </span>
  );
}

export function RowMenu({ of, children }: { of: string; children: ReactNode }): ReactNode {
  return <Menu trigger={<IconButton icon={Ellipsis} label={`Actions for ${of}`} compact />}>{children}</Menu>;
}

/** Stands in for a table that has no rows. */
export function Nothing({ children }: { children: ReactNode }): ReactNode {
  return <p className="nothing">{children}</p>;
}
