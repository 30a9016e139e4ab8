import type { ChainStatus, Decision, Payload, Priority, ReviewRequest } from '../reviews/types.js';
import { Listing, path } from '../transport/transport.js';
import type { CallOptions, PageQuery } from '../transport/transport.js';

export type ChainAssignee =
  | { kind: 'role'; role: 'admin' | 'reviewer' }
  | { kind: 'user'; email: string }
  | { kind: 'user'; user_id: string }
  | { kind: 'external_token'; email: string; expires_in_seconds?: number; require_code?: boolean };

export interface ChainStepDefinition {
  id: string;
  template?: string;
  assignee?: ChainAssignee;
  /** One for each seat of a quorum. */
  assignees?: ChainAssignee[];
  quorum?: { required: number; seats?: number };
  /** A CEL expression on `payload`. The step is skipped only if it gives false. */
  condition?: string;
  name?: string;
  description?: string;
  priority?: Priority;
  timeout_seconds?: number;
  metadata?: object;
  rejection_policy?: 'abort' | 'continue' | 'branch';
  rejection_branch_to?: number;
}

export interface ChainDefinition {
  name?: string;
  rejection_policy?: 'terminate' | 'back_one' | 'restart';
  metadata?: object;
  steps: ChainStepDefinition[];
}

export interface ChainRequest extends Pick<
  ReviewRequest,
  'title' | 'callback_url' | 'callback_events' | 'metadata' | 'idempotency_key' | 'subject_key'
> {
  definition: ChainDefinition;
  initial_payload: object;
}

interface StepAnswer {
  step_number: number;
  review_id: string | null;
  decision: Decision | 'expired' | null;
  decided_by: string | null;
  decided_at: string | null;
  feedback: string | null;
}

export interface ChainStep extends StepAnswer {
  id: string;
  name: string | null;
  status: 'pending' | 'active' | 'approved' | 'rejected' | 'expired' | 'skipped';
  quorum: { required: number; seats: Omit<StepAnswer, 'step_number'>[] } | null;
}

export interface ChainRun {
  id: string;
  name: string | null;
  status: ChainStatus;
  authorized: boolean;
  approved_value: Payload | null;
  abort_reason: string | null;
  /** Give it to `client.wait` for the run's outcome. */
  step_1_review_id: string;
  steps: ChainStep[];
  /** Every answer, oldest first. */
  transcript: (StepAnswer & { step_id: string; review_id: string })[];
  metadata: Payload | null;
  created_at: string;
  completed_at: string | null;
}

export class Chains extends Listing<ChainRun, PageQuery & { status?: ChainStatus }> {
  protected readonly route = '/chain-runs';

  create(request: ChainRequest, options?: CallOptions): Promise<ChainRun> {
    return this.transport.postOnce(this.route, request, options);
  }

  get(id: string, options?: CallOptions): Promise<ChainRun> {
    return this.transport.request('GET', path`/chain-runs/${id}`, options);
  }

  abort(id: string, options?: CallOptions): Promise<ChainRun> {
    return this.transport.request('POST', path`/chain-runs/${id}/abort`, { ...options, repeatable: true });
  }
}
