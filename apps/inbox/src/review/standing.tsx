import type { Priority, QueueRow } from '@countersign/contracts';
import { ChevronDown, ChevronsUp, Equal, OctagonAlert } from 'lucide-react';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '../ui/index.js';
import type { Tone } from '../ui/index.js';

export const PRIORITY_LOOKS: Record<Priority, { label: string; icon: LucideIcon; tone: Tone }> = {
  critical: { label: 'Critical', icon: OctagonAlert, tone: 'bad' },
  high: { label: 'High', icon: ChevronsUp, tone: 'warn' },
  normal: { label: 'Normal', icon: Equal, tone: 'neutral' },
  low: { label: 'Low', icon: ChevronDown, tone: 'neutral' },
};

const STANDINGS = {
  pending: ['Pending', 'accent'],
  monitoring: ['Veto window', 'warn'],
  awaiting_iteration: ['Changes requested', 'neutral'],
  awaiting_external: ['With a signer', 'neutral'],
  decided: ['Decided', 'neutral'],
  expired: ['Expired', 'neutral'],
  approved: ['Approved', 'good'],
  confirmed: ['Confirmed', 'good'],
  rejected: ['Rejected', 'bad'],
  vetoed: ['Vetoed', 'bad'],
  max_iterations_reached: ['Out of rounds', 'bad'],
  timeout: ['Expired', 'neutral'],
  cancelled: ['Cancelled', 'neutral'],
  superseded: ['Superseded', 'neutral'],
} as const;

export type Standing = keyof typeof STANDINGS;

export function standingOf({
  status,
  decision,
  closed_reason,
}: Pick<QueueRow, 'status' | 'decision' | 'closed_reason'>): Standing {
  return decision ?? closed_reason ?? status;
}

export function looksOf(standing: Standing): { label: string; tone: Tone } {
  const [label, tone] = STANDINGS[standing];
  return { label, tone };
}

export function StandingBadge({ standing }: { standing: Standing }): ReactNode {
  const { label, tone } = looksOf(standing);
  return <Badge tone={tone}>{label}</Badge>;
}

/** An actor's or assignee's label, for reading: `role:admin` is "Any admin". */
export function nameOf(label: string): string {
  if (label.startsWith('system:')) return 'Countersign';
  return label.replace(/^role:/, 'Any ').replace(/^key:(.*)/, '$1 (API key)');
}
