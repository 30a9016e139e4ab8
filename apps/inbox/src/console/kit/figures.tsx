import { Suspense } from 'react';
import type { ReactNode } from 'react';
import type { Tone } from '../../ui/index.js';

interface Figure {
  label: string;
  value: ReactNode;
  note?: ReactNode;
  tone?: Tone;
}

/** A page's headline numbers. */
export function Figures({ figures }: { figures: Figure[] }): ReactNode {
  return (
    <dl className="figures">
      {figures.map(({ label, value, note, tone }) => (
        <div key={label} data-tone={tone}>
          <dt>{label}</dt>
          <dd className="figure">{value}</dd>
          {note && <dd className="muted small">{note}</dd>}
        </div>
      ))}
    </dl>
  );
}

interface MeterProps {
  /** From 0 to 1. */
  share: number;
  tone?: Tone;
  /** The same in words or numbers; the bar is decoration. */
  children: ReactNode;
}

export function Meter({ share, tone = 'accent', children }: MeterProps): ReactNode {
  return (
    <span className="share" data-tone={tone}>
      <span className="share-track">
        <span style={{ width: `${100 * share}%` }} />
      </span>
      <span className="numeric">{children}</span>
    </span>
  );
}

/** Holds a chart's place while it loads, so that nothing jumps. */
export function ChartCard({ height = 220, children }: { height?: number; children: ReactNode }): ReactNode {
  return (
    <div className="card">
      <Suspense fallback={<div style={{ height }} />}>{children}</Suspense>
    </div>
  );
}
