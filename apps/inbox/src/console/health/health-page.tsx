import { RotateCw, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, serverNow, useApi } from '../../api/index.js';
import { DeliveryList } from '../../deliveries/delivery-list.js';
import type { Delivery } from '../../deliveries/delivery.js';
import { Page, Section } from '../../shell/page.js';
import { Badge, Button, Field, Loaded, Notice, RelativeTime, Segmented, Table } from '../../ui/index.js';
import {
  Choice,
  CommandDialog,
  counted,
  Figures,
  formatCount,
  inWords,
  Nothing,
  Paged,
  useDialog,
  useFilters,
} from '../kit/index.js';

interface Consumer {
  name: string;
  lag: number;
  parked: number;
}

interface Health {
  veto_alerts: Delivery[];
  pending: number;
  failed: number;
  oldest_pending_at: string | null;
  consumers: Consumer[];
}

/** A few events behind is ordinary traffic. */
const NOTABLE_LAG = 1000;
const LAG_POLL_MS = 5000;
const PERIODS = {
  3600: 'The last hour',
  86_400: 'The last day',
  604_800: 'The last week',
  2_592_000: 'The last 30 days',
};
const STATUSES = ['', 'failed', 'pending', 'delivered'].map((value) => ({
  value,
  label: inWords(value || 'all'),
}));

function Recover({ onClose }: { onClose: () => void }): ReactNode {
  const since = (form: FormData): string =>
    new Date(serverNow() - 1000 * Number(form.get('period'))).toISOString();
  return (
    <CommandDialog
      title="Retry failed deliveries"
      action="Retry them"
      run={(form) => api.post<{ retried: number }>('/webhooks/deliveries/recover', { since: since(form) })}
      done={({ retried }) =>
        retried > 0 ? `Retrying ${counted(retried, 'delivery', 'deliveries')}` : 'None failed in that time'
      }
      onClose={onClose}
    >
      <Field
        label="Created in"
        hint="This covers the whole project. Each keeps its id, so a receiver that has already acted can ignore it."
      >
        <Choice name="period" defaultValue="86400" options={PERIODS} />
      </Field>
    </CommandDialog>
  );
}

function Deliveries(): ReactNode {
  const [filters, change] = useFilters('status', 'subscription_id', 'run_id');
  const { status, subscription_id, run_id } = filters;
  return (
    <Section
      title="Deliveries"
      description="Webhooks, workflow calls and notifications, newest first."
      actions={
        <Segmented
          label="Status"
          value={status}
          options={STATUSES}
          onChange={(chosen) => change({ status: chosen })}
        />
      }
    >
      {(subscription_id || run_id) && (
        <div>
          <Button
            compact
            icon={X}
            title="Show all"
            onClick={() => change({ subscription_id: '', run_id: '' })}
          >
            Only one {run_id ? 'run' : 'subscription'}
          </Button>
        </div>
      )}
      <Paged<Delivery>
        path="/webhooks/deliveries"
        params={{ ...filters, limit: 10 }}
        follows={['delivery']}
        empty={<Nothing>{status ? `No ${status} deliveries.` : 'Nothing has been sent yet.'}</Nothing>}
      >
        {(deliveries) => <DeliveryList deliveries={deliveries} linked />}
      </Paged>
    </Section>
  );
}

function standing({ lag, parked }: Consumer): ReactNode {
  if (parked > 0) return <Badge tone="bad">{counted(parked, 'stream')} parked</Badge>;
  return lag >= NOTABLE_LAG ? <Badge tone="warn">Behind</Badge> : <Badge tone="good">Keeping up</Badge>;
}

function Overview({ health }: { health: Health }): ReactNode {
  const { veto_alerts: vetoes, pending, failed, oldest_pending_at: oldest, consumers } = health;
  const lag = Math.max(0, ...consumers.map((consumer) => consumer.lag));
  const parked = consumers.reduce((sum, consumer) => sum + consumer.parked, 0);
  return (
    <>
      <Figures
        figures={[
          {
            label: 'Pending',
            value: formatCount(pending),
            note: oldest ? (
              <>
                The oldest from <RelativeTime at={oldest} />
              </>
            ) : (
              'Nothing is waiting'
            ),
          },
          {
            label: 'Failed',
            value: formatCount(failed),
            note: 'Out of attempts',
            tone: failed > 0 ? 'bad' : undefined,
          },
          {
            label: 'Consumer lag',
            value: formatCount(lag),
            note: 'Events, at the slowest',
            tone: lag >= NOTABLE_LAG ? 'warn' : undefined,
          },
          {
            label: 'Parked streams',
            value: formatCount(parked),
            note: 'Held up by a bad event',
            tone: parked > 0 ? 'bad' : undefined,
          },
        ]}
      />
      {vetoes.length > 0 && (
        <Section title="Veto alerts">
          <Notice tone="bad">
            {counted(vetoes.length, 'veto', 'vetoes')} never reached the agent, so what it did may still
            stand. Retry, or undo the action by hand.
          </Notice>
          <DeliveryList deliveries={vetoes} linked />
        </Section>
      )}
      <Deliveries />
      <Section title="Consumers" description="Each follows the log of the whole installation.">
        {parked > 0 && (
          <Notice tone="bad">
            Run <code>countersign parked list</code> for the cause, and{' '}
            <code>countersign parked replay --all</code> once it is fixed.
          </Notice>
        )}
        <Table
          label="Consumers"
          rows={consumers}
          rowKey={({ name }) => name}
          columns={[
            { header: 'Consumer', cell: ({ name }) => name },
            { header: 'Events behind', cell: (consumer) => formatCount(consumer.lag), end: true },
            { header: 'Status', cell: standing, end: true },
          ]}
        />
      </Section>
    </>
  );
}

export default function HealthPage(): ReactNode {
  const query = useApi<Health>('/webhooks/health', { follows: ['delivery'], refetchInterval: LAG_POLL_MS });
  const [dialog, open] = useDialog();
  return (
    <Page
      title="Health"
      actions={
        <Button
          icon={RotateCw}
          disabled={!query.data?.failed}
          onClick={() => open((close) => <Recover onClose={close} />)}
        >
          Retry failed
        </Button>
      }
    >
      {query.data && query.error && (
        <Notice tone="warn" role="alert">
          These figures are out of date. {query.error.message}
        </Notice>
      )}
      <Loaded query={query}>{(health) => <Overview health={health} />}</Loaded>
      {dialog}
    </Page>
  );
}
