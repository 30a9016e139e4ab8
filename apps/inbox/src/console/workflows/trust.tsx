import type { TrustResource } from '@countersign/contracts';
import type { Column } from '../../ui/index.js';
import { formatCount, formatPercent, Meter } from '../kit/index.js';

export const TRUST_MEANS =
  'Trust is an agent’s estimated accuracy as a reviewer, on work that is good half the time.';

/** Below this, an agent is little better than a coin. */
const GUESSING = 0.6;

export const TRUST_COLUMNS: Column<TrustResource>[] = [
  {
    header: 'Trust',
    cell: ({ trust }) => (
      <Meter share={trust} tone={trust < GUESSING ? 'warn' : 'accent'}>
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
];

export const ANSWERS_COLUMN: Column<TrustResource> = {
  header: 'Answers',
  cell: ({ answers }) => formatCount(Math.round(answers)),
  end: true,
};
