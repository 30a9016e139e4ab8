import type { TrustResource } from '@countersign/contracts';
import type { Column } from '../../ui/index.js';
import { formatCount, formatPercent, Meter } from '../kit/index.js';

export const TRUST_MEANS =
  'Trust is an agent’s estimated accuracy as a reviewer, on work that is good half the time.';

/** Half is what a coin would score. */
const GUESSING = 0.6;

export const TRUST_COLUMNS: Column<TrustResource>[] = [
  {
    header: 'Trust',
    cell: ({ trust, answers }) => (
      <Meter share={trust} tone={answers === 0 ? 'neutral' : trust < GUESSING ? 'warn' : 'accent'}>
        {formatPercent(trust)}
      </Meter>
    ),
  },
  {
    header: 'Give or take',
    cell: ({ doubt }) => <span className="muted">± {formatPercent(doubt)}</span>,
    end: true,
    wideOnly: true,
  },
  { header: 'Answers', cell: ({ answers }) => formatCount(Math.round(answers)), end: true },
];
