import type { ReactNode } from 'react';
import { useParams } from 'wouter';
import { useApi } from '../../api/index.js';
import { DeliveryList } from '../../deliveries/delivery-list.js';
import type { Delivery } from '../../deliveries/delivery.js';
import { Page, Section } from '../../shell/page.js';
import { Loaded } from '../../ui/index.js';

function Read({ id, children }: { id: string; children: (delivery: Delivery) => ReactNode }): ReactNode {
  const query = useApi<Delivery>(`/webhooks/deliveries/${encodeURIComponent(id)}`, { follows: [id] });
  return <Loaded query={query}>{children}</Loaded>;
}

function Relatives({ title, ids }: { title: string; ids: string[] }): ReactNode {
  if (ids.length === 0) return null;
  return (
    <Section title={title}>
      {ids.map((id) => (
        <Read key={id} id={id}>
          {(delivery) => <DeliveryList deliveries={[delivery]} linked />}
        </Read>
      ))}
    </Section>
  );
}

/** One delivery, between the one that it repeats and those that repeat it. */
export default function DeliveryPage(): ReactNode {
  return (
    <Page title="Delivery" parent={{ href: '/health', label: 'Health' }}>
      <Read id={useParams<{ id: string }>().id}>
        {(delivery) => (
          <>
            <Relatives title="A resend of" ids={delivery.replay_of ? [delivery.replay_of] : []} />
            <Section title="This delivery">
              <DeliveryList deliveries={[delivery]} linked expanded />
            </Section>
            <Relatives title="Resent as" ids={delivery.replayed_as} />
          </>
        )}
      </Read>
    </Page>
  );
}
