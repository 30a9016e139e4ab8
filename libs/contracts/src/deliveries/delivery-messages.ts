import { message } from '../log/message.js';
import type { Page } from '../validation/page.dto.js';
import type { DeliveryQuery } from './delivery.dto.js';
import type { Delivery } from './delivery.js';

export interface DeliveryHealth {
  recent: Delivery[];
  failedVetoes: Delivery[];
  pending: number;
  failed: number;
  oldestPendingAt: number | null;
}

export const deliveryMessages = {
  list: message<DeliveryQuery, Page<Delivery>>('deliveries.list'),
  get: message<{ id: string }, Delivery>('deliveries.get'),
  retry: message<{ id: string }, Delivery>('deliveries.retry'),
  resend: message<{ id: string }, Delivery>('deliveries.resend'),
  /** Retries one page of failed deliveries; ask again with `next` until it is null. */
  recover: message<{ since: number; after?: string }, { retried: number; next: string | null }>(
    'deliveries.recover',
  ),
  test: message<{ subscriptionId: string }, Delivery>('deliveries.test'),
  health: message<object, DeliveryHealth>('deliveries.health'),
};
