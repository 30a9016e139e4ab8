import type { ReactNode } from 'react';
import { formatSpan, useClock } from '../../ui/index.js';

/** Without an end, it keeps counting. */
export function Elapsed({ from, to }: { from: string; to: string | null }): ReactNode {
  return useClock((now) => formatSpan((to ? Date.parse(to) : now) - Date.parse(from)));
}
