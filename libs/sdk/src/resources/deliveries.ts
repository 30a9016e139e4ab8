import { Listing, path } from '../transport/transport.js';
import type { CallOptions, PageQuery } from '../transport/transport.js';

export interface Delivery {
  id: string;
  review_id: string | null;
  run_id: string | null;
  event_type: string;
  url: string | null;
  status: 'pending' | 'delivered' | 'failed' | 'suppressed';
  attempts: number;
  max_attempts: number;
  attempt_log: {
    attempt: number;
    at: string;
    duration_ms: number;
    status_code: number | null;
    error: string | null;
  }[];
  last_error: string | null;
  next_attempt_at: string | null;
  delivered_at: string | null;
  replay_of: string | null;
  created_at: string;
}

export interface DeliveryQuery extends PageQuery {
  review_id?: string;
  run_id?: string;
  status?: Delivery['status'];
  event_type?: string;
  from?: string | Date;
  to?: string | Date;
}

export class Deliveries extends Listing<Delivery, DeliveryQuery> {
  protected readonly route = '/webhooks/deliveries';

  get(id: string, options?: CallOptions): Promise<Delivery> {
    return this.transport.request('GET', path`/webhooks/deliveries/${id}`, options);
  }

  /** The same event under the same id, which a receiver that has handled it ignores. */
  retry(id: string, options?: CallOptions): Promise<Delivery> {
    return this.transport.request('POST', path`/webhooks/deliveries/${id}/retry`, options);
  }

  /** Under a new id, so that the receiver acts again. */
  resend(id: string, options?: CallOptions): Promise<Delivery> {
    return this.transport.request('POST', path`/webhooks/deliveries/${id}/resend`, options);
  }

  /** Retries every failed delivery created since then. */
  recover(since: string | Date, options?: CallOptions): Promise<{ retried: number }> {
    return this.transport.request('POST', `${this.route}/recover`, { ...options, body: { since } });
  }
}
