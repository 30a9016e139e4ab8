import type { Page as List } from '@countersign/contracts';
import { useQuery } from '@tanstack/react-query';
import { ChevronLeft, ChevronRight, Download, Eraser, SearchX } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { Link, useParams } from 'wouter';
import { api, apiUrl } from '../../api/index.js';
import { Text } from '../../content/text.js';
import { useSession } from '../../session/session.js';
import { Page } from '../../shell/page.js';
import { Button, EmptyState, ErrorNotice, IconButton, Loaded } from '../../ui/index.js';
import { CommandDialog, shortId, useDialog, useFilters } from '../kit/index.js';
import { formatMoment } from './entry.js';
import type { AuditEntry } from './entry.js';
import { PastReviewView, usePastReview } from './past-review.js';
import './audit.css';

const MOST_TICKS = 60;

/** Oldest first. */
async function eventsOf(id: string, signal: AbortSignal): Promise<AuditEntry[]> {
  const events: AuditEntry[] = [];
  let cursor: string | null = null;
  do {
    const page: List<AuditEntry> = await api.get(
      '/audit',
      { resource_type: 'review', resource_id: id, limit: 100, cursor },
      signal,
    );
    events.push(...page.items);
    cursor = page.next_cursor;
  } while (cursor);
  return events.reverse();
}

function Erase({ id, onClose }: { id: string; onClose: () => void }): ReactNode {
  return (
    <CommandDialog
      title="Erase this review’s content?"
      action="Erase for ever"
      danger
      run={() => api.post(`/reviews/${id}/erase`)}
      done={() => 'Content erased'}
      onClose={onClose}
    >
      <p>
        Its payload, edits, comments and webhook bodies go, with those of every step in its chain. Who decided
        what stays, and the log still verifies. This cannot be undone.
      </p>
    </CommandDialog>
  );
}

function Replay({ id, events }: { id: string; events: AuditEntry[] }): ReactNode {
  const { may } = useSession();
  const [dialog, open] = useDialog();
  const [address, setAddress] = useFilters('position');
  // Browsers limit how often the address may change, and a drag would pass that limit.
  const [chosen, setChosen] = useState(address.position ? Number(address.position) : Infinity);
  const last = events.length - 1;
  const index = Math.max(
    0,
    events.findLastIndex(({ position }) => position <= chosen),
  );
  const { position, action, actor, created_at } = events[index] as AuditEntry;
  const go = (to: number): void => setChosen(events[to]?.position ?? position);
  const remember = (): void => setAddress({ position: String(position) });
  const step = (to: number): void => {
    go(to);
    setAddress({ position: String(events[to]?.position ?? position) });
  };
  const past = usePastReview(id, position);
  const happened = (name: string): boolean => events.some((event) => event.action === name);
  const settled = happened('review.decided') || happened('review.closed');
  return (
    <>
      <div className="stack">
        <div className="row wrap">
          <h2 className="grow replay-title">
            <Link href={`/reviews/${id}`}>
              <Text>{past.data?.title ?? `Review ${shortId(id)}`}</Text>
            </Link>
          </h2>
          {settled && (
            <a className="button" href={apiUrl(`/reviews/${id}/receipt`)} download={`receipt-${id}.json`}>
              <Download /> Receipt
            </a>
          )}
          {settled && may('admin') && !happened('review.erased') && (
            <Button icon={Eraser} onClick={() => open((close) => <Erase id={id} onClose={close} />)}>
              Erase content
            </Button>
          )}
        </div>
        <div className="card stack time-slider">
          <div className="row">
            <strong className="grow truncate">{action}</strong>
            <span className="muted numeric">
              {index + 1} of {events.length}
            </span>
            <IconButton icon={ChevronLeft} label="Earlier" onClick={() => step(index - 1)} />
            <IconButton icon={ChevronRight} label="Later" onClick={() => step(index + 1)} />
          </div>
          <input
            type="range"
            aria-label="Point in time"
            aria-valuetext={`${action}, ${formatMoment(created_at)}`}
            max={last}
            value={index}
            list="replay-events"
            onChange={({ target }) => go(target.valueAsNumber)}
            onKeyUp={remember}
            onPointerUp={remember}
          />
          <datalist id="replay-events">
            {events.length <= MOST_TICKS &&
              events.map((event, tick) => <option key={event.position} value={tick} />)}
          </datalist>
          <p className="muted named">
            {formatMoment(created_at)} · <Text>{actor}</Text>
          </p>
        </div>
      </div>
      {past.data && <ErrorNotice error={past.error} />}
      <div className="stack" aria-busy={past.isPlaceholderData}>
        <Loaded query={past}>{(review) => <PastReviewView review={review} />}</Loaded>
      </div>
      {dialog}
    </>
  );
}

export default function ReplayPage(): ReactNode {
  const { id } = useParams<{ id: string }>();
  const query = useQuery({
    queryKey: ['events of', id],
    queryFn: ({ signal }) => eventsOf(id, signal),
    meta: { follows: [id] },
  });
  return (
    <Page title="Replay" parent={{ href: '/audit', label: 'Audit' }}>
      <Loaded query={query}>
        {(events) =>
          events.length > 0 ? (
            <Replay key={id} id={id} events={events} />
          ) : (
            <EmptyState icon={SearchX} title="This project has no such review" />
          )
        }
      </Loaded>
    </Page>
  );
}
