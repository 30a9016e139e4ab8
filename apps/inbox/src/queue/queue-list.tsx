import type { QueueRow } from '@countersign/contracts';
import { useVirtualizer } from '@tanstack/react-virtual';
import { useEffect, useEffectEvent, useRef } from 'react';
import type { ReactNode } from 'react';
import { Loading } from '../ui/index.js';
import { Row } from './queue-row.js';
import { hrefOf } from './queue.js';
import type { Place, Queue } from './queue.js';
import type { Selection } from './selection.js';

const ROW_REM = 3.75;
const LOOK_AHEAD = 30;

interface QueueListProps {
  queue: Queue;
  rows: QueueRow[];
  place: Place;
  selection?: Selection;
}

/** Only the rows in sight are in the page. */
export function QueueList({ queue, rows, place, selection }: QueueListProps): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_REM * parseFloat(getComputedStyle(document.documentElement).fontSize),
    overscan: 6,
  });
  const visible = virtualizer.getVirtualItems();
  const current = rows.findIndex(({ id }) => id === place.reviewId);
  const reach = Math.max(visible.at(-1)?.index ?? 0, current);

  useEffect(() => {
    if (reach + LOOK_AHEAD >= rows.length) queue.loadMore?.();
    else queue.keepUpTo(reach);
  });
  // Only when another review is opened: a row that arrives above must not move the list.
  const reveal = useEffectEvent(() => current >= 0 && virtualizer.scrollToIndex(current));
  useEffect(() => void reveal(), [place.reviewId]);

  return (
    <div ref={scroller} className="scroller">
      <ul
        className="plain-list queue-list"
        aria-label="Reviews"
        data-selecting={selection?.rows.length ? '' : undefined}
        style={{ height: virtualizer.getTotalSize() }}
      >
        {visible.map(({ index, start, size }) => {
          const row = rows[index] as QueueRow;
          return (
            <li
              key={row.id}
              aria-posinset={index + 1}
              aria-setsize={queue.hasMore ? -1 : rows.length}
              style={{ top: start, height: size }}
            >
              <Row
                row={row}
                href={hrefOf({ ...place, reviewId: row.id })}
                current={index === current}
                selected={selection?.has(row.id) ?? false}
                onSelect={selection?.toggle}
              />
            </li>
          );
        })}
      </ul>
      {queue.hasMore && <Loading />}
    </div>
  );
}
