import type { DeliveryStatus } from '@countersign/contracts';
import { ChevronRight, RotateCw, Send } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { api, useApi, useCommand } from '../api/index.js';
import { Prose, Text } from '../content/text.js';
import { useSession } from '../session/session.js';
import { Badge, Button, Dialog, Facts, RelativeTime, toast } from '../ui/index.js';
import type { Tone } from '../ui/index.js';
import type { Delivery } from './delivery.js';
import './deliveries.css';

const STATUSES: Record<DeliveryStatus, [label: string, tone: Tone]> = {
  pending: ['Pending', 'warn'],
  delivered: ['Delivered', 'good'],
  failed: ['Failed', 'bad'],
  suppressed: ['Suppressed', 'neutral'],
};

interface Options {
  /** Adds a link to each delivery's review. */
  linked?: boolean;
  /** Each starts open. */
  expanded?: boolean;
}

function Repeat({ path }: { path: string }): ReactNode {
  const [asking, setAsking] = useState(false);
  const retry = useCommand(() => api.post(`${path}/retry`), {
    onSuccess: () => toast('Retrying under the same id'),
  });
  const resend = useCommand(() => api.post(`${path}/resend`), {
    inlineError: true,
    onSuccess: () => {
      setAsking(false);
      toast('Resent under a new id');
    },
  });
  return (
    <div className="row wrap">
      <Button compact icon={RotateCw} disabled={retry.isPending} onClick={() => retry.mutate()}>
        Retry
      </Button>
      <Button compact icon={Send} onClick={() => setAsking(true)}>
        Resend
      </Button>
      {asking && (
        <Dialog
          title="Resend under a new id?"
          onClose={() => setAsking(false)}
          error={resend.error}
          submit={{ label: 'Resend', disabled: resend.isPending, run: () => resend.mutate() }}
        >
          <p>
            The receiver will take this for a new event, and may act a second time. Retry keeps the id, so a
            receiver that has already acted can ignore it.
          </p>
        </Dialog>
      )}
    </div>
  );
}

function Details({ delivery, linked }: { delivery: Delivery; linked?: boolean }): ReactNode {
  const { id, review_id, url, replay_of, replayed_as, next_attempt_at, status } = delivery;
  const path = `/webhooks/deliveries/${id}`;
  const manages = useSession().may('callbacks.manage');
  const { attempt_log } = useApi<Delivery>(path, { follows: [id], enabled: manages }).data ?? delivery;
  const relative = (other: string): ReactNode => (
    <div key={other} className="mono">
      {manages ? <Link href={`/health/deliveries/${other}`}>{other}</Link> : other}
    </div>
  );
  return (
    <div className="stack delivery-details">
      <Facts
        facts={[
          ['To', url && <Text>{url}</Text>],
          ['Id', <code>{id}</code>],
          ['Review', linked && review_id && <Link href={`/reviews/${review_id}`}>Open the review</Link>],
          ['Resend of', replay_of && relative(replay_of)],
          ['Resent as', replayed_as.length > 0 && replayed_as.map(relative)],
          ['Next attempt', status === 'pending' && next_attempt_at && <RelativeTime at={next_attempt_at} />],
          ...attempt_log.map(
            ({ attempt, at, status_code, error, duration_ms, response }): [string, ReactNode] => [
              `Attempt ${attempt}`,
              <>
                {error ?? (status_code ? `HTTP ${status_code}` : 'Accepted')}{' '}
                <span className="muted">
                  · {duration_ms} ms · <RelativeTime at={at} />
                </span>
                {response && (
                  <div className="mono muted">
                    <Prose>{response}</Prose>
                  </div>
                )}
              </>,
            ],
          ),
        ]}
      />
      {manages && status !== 'suppressed' && <Repeat path={path} />}
    </div>
  );
}

function Row({ delivery, linked, expanded = false }: { delivery: Delivery } & Options): ReactNode {
  const [open, setOpen] = useState(expanded);
  const { event_type, url, status, attempts, max_attempts, replay_of, created_at } = delivery;
  const [label, tone] = STATUSES[status];
  return (
    <li>
      <button
        type="button"
        className="row delivery-summary"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
      >
        <ChevronRight className="muted" />
        <code className="truncate">{event_type}</code>
        {replay_of && <Badge>Resent</Badge>}
        <span className="grow truncate muted">
          <span className="wide-only">{url && (URL.parse(url)?.host || 'email')}</span>
        </span>
        {status !== 'delivered' && attempts > 0 && (
          <span className="muted small numeric wide-only">
            {attempts} of {max_attempts}
          </span>
        )}
        <Badge tone={tone}>{label}</Badge>
        <span className="muted small">
          <RelativeTime at={created_at} bare />
        </span>
      </button>
      {open && <Details delivery={delivery} linked={linked} />}
    </li>
  );
}

export function DeliveryList({ deliveries, ...options }: { deliveries: Delivery[] } & Options): ReactNode {
  return (
    <ul className="plain-list deliveries">
      {deliveries.map((delivery) => (
        <Row key={delivery.id} delivery={delivery} {...options} />
      ))}
    </ul>
  );
}
