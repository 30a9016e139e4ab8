import type { DeliveryStatus } from '@countersign/contracts';

export interface Attempt {
  attempt: number;
  at: string;
  duration_ms: number;
  status_code: number | null;
  error: string | null;
  /** Only when one delivery is read, by someone who manages callbacks. */
  response?: string | null;
}

export interface Delivery {
  id: string;
  review_id: string | null;
  run_id: string | null;
  event_type: string;
  channel: string;
  url: string | null;
  status: DeliveryStatus;
  attempts: number;
  max_attempts: number;
  next_attempt_at: string | null;
  last_error: string | null;
  replay_of: string | null;
  replayed_as: string[];
  attempt_log: Attempt[];
  created_at: string;
}
