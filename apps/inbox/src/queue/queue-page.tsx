import type { QueueRow, Tray } from '@countersign/contracts';
import { ArrowLeft, ChevronDown, ChevronUp } from 'lucide-react';
import { useEffect, useState } from 'react';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { queryClient } from '../api/index.js';
import { ReviewPane } from '../review/review-pane.js';
import { reviewQuery } from '../review/review.js';
import { DrawerButton, useTitle } from '../shell/page.js';
import { EmptyState, ErrorNotice, IconButton, Loading, useShortcut } from '../ui/index.js';
import { BulkBar } from './bulk-bar.js';
import { EmptyQueue } from './empty-queue.js';
import { QueueFilters, WhoFilter } from './queue-filters.js';
import { QueueList } from './queue-list.js';
import { dropFromInbox, hrefOf, nextToDecide, TRAYS, useQueue } from './queue.js';
import type { Filters, Place } from './queue.js';
import { useSelection } from './selection.js';
import './queue.css';

const NO_ROWS: QueueRow[] = [];

/** The list, and beside it the open review. */
export function QueuePage({ place }: { place: Place & { tray: Tray } }): ReactNode {
  const { tray, filters, reviewId } = place;
  const [, navigate] = useLocation();
  const queue = useQueue(tray, filters);
  const rows = queue.rows ?? NO_ROWS;
  const selection = useSelection(rows);
  const { label, icon } = TRAYS[tray];
  useTitle(reviewId ? undefined : queue.count && tray === 'todo' ? `${label} (${queue.count})` : label);

  // Once the open review has left the list, J and K go on from where it stood.
  const index = rows.findIndex(({ id }) => id === reviewId);
  const [stood, setStood] = useState(0);
  if (index >= 0 && index !== stood) setStood(index);
  const next = rows[index >= 0 ? index + 1 : reviewId ? stood : 0];
  const previous = reviewId ? rows[Math.min(stood, rows.length) - 1] : undefined;

  const open = (row: QueueRow | undefined): void =>
    navigate(hrefOf({ ...place, reviewId: row?.id }), { replace: Boolean(reviewId && row) });
  const filter = (changed: Filters): void => {
    selection.set([]);
    navigate(hrefOf({ ...place, filters: changed }), { replace: true });
  };
  const filterProps = { filters, onChange: (change: Filters) => filter({ ...filters, ...change }) };
  const onAnswered = (): void => {
    const id = reviewId as string;
    open(nextToDecide(rows, stood, id));
    selection.set(selection.rows.filter((row) => row.id !== id));
    dropFromInbox(id);
    queryClient.removeQueries({ queryKey: reviewQuery(id).queryKey });
  };
  useShortcut('j', () => next && open(next), { repeats: true });
  useShortcut('k', () => previous && open(previous), { repeats: true });
  useShortcut('x', () => rows[index] && selection.toggle(rows[index]), { enabled: tray === 'todo' });
  useShortcut('Escape', () => open(undefined), { enabled: reviewId !== undefined });
  const nextId = next?.id;
  useEffect(() => {
    if (nextId) void queryClient.prefetchQuery(reviewQuery(nextId));
  }, [nextId]);

  const filtered = Object.keys(filters).length > 0;
  const isEmpty = queue.rows?.length === 0 && !queue.hasMore && !queue.outdated;
  const navigation = (
    <>
      <IconButton icon={ArrowLeft} label={`Back to ${label}`} onClick={() => open(undefined)} />
      <IconButton
        icon={ChevronUp}
        label="Previous review"
        aria-keyshortcuts="K"
        disabled={!previous}
        onClick={() => open(previous)}
      />
      <IconButton
        icon={ChevronDown}
        label="Next review"
        aria-keyshortcuts="J"
        disabled={!next}
        onClick={() => open(next)}
      />
    </>
  );
  return (
    <div className="queue-page" data-view={reviewId ? 'review' : isEmpty && !filtered ? 'empty' : 'list'}>
      <section className="page queue" aria-label={label}>
        <header className="bar">
          <DrawerButton />
          <h1>{label}</h1>
          <span className="grow muted numeric">{queue.count}</span>
          {tray !== 'history' && <WhoFilter {...filterProps} />}
        </header>
        <QueueFilters {...filterProps} ended={tray === 'history'} onEnter={() => rows[0] && open(rows[0])} />
        <ErrorNotice error={queue.error} />
        {isEmpty ? (
          reviewId && !filtered ? (
            <EmptyState icon={icon} title="Nothing else here" />
          ) : (
            <EmptyQueue tray={tray} onClear={filtered ? () => filter({}) : undefined} />
          )
        ) : queue.rows ? (
          <QueueList
            key={hrefOf({ tray, filters })}
            {...{ queue, rows, place }}
            selection={tray === 'todo' ? selection : undefined}
          />
        ) : (
          !queue.error && <Loading />
        )}
        {selection.rows.length > 0 && <BulkBar selection={selection} listed={rows} />}
      </section>
      {reviewId ? (
        <ReviewPane key={reviewId} id={reviewId} {...{ navigation, onAnswered }} />
      ) : (
        <div className="page nothing-open">
          {rows.length > 0 && (
            <EmptyState icon={icon} title="Choose a review">
              <p>
                <kbd>J</kbd> and <kbd>K</kbd> move through the list. <kbd>?</kbd> shows every shortcut.
              </p>
            </EmptyState>
          )}
        </div>
      )}
    </div>
  );
}
