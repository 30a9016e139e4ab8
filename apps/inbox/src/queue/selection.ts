import type { QueueRow } from '@countersign/contracts';
import { useCallback, useState } from 'react';

export interface Selection {
  /** As they were when they were picked, so that a version sent since is refused. */
  rows: QueueRow[];
  has: (id: string) => boolean;
  toggle: (row: QueueRow, asRange?: boolean) => void;
  set: (rows: QueueRow[]) => void;
}

export function useSelection(listed: QueueRow[] | undefined): Selection {
  const [rows, set] = useState<QueueRow[]>([]);
  const toggle = useCallback(
    (row: QueueRow, asRange = false) =>
      set((picked) => {
        const ids = new Set(picked.map(({ id }) => id));
        if (ids.has(row.id)) return picked.filter(({ id }) => id !== row.id);
        const ends = [row, picked.at(-1)].map((end) => listed?.findIndex(({ id }) => id === end?.id) ?? -1);
        const range =
          asRange && Math.min(...ends) >= 0
            ? listed?.slice(Math.min(...ends), Math.max(...ends) + 1)
            : undefined;
        return [...picked, ...(range ?? [row]).filter(({ id, can_decide }) => can_decide && !ids.has(id))];
      }),
    [listed],
  );
  return { rows, has: (id) => rows.some((row) => row.id === id), toggle, set };
}
