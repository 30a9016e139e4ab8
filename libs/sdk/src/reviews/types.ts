import type { ExactJson } from '../transport/json.js';
import type { PageQuery } from '../transport/transport.js';

export type Payload = Record<string, unknown>;
export type Priority = 'low' | 'normal' | 'high' | 'critical';
export type TimeoutAction = 'expire' | 'auto_approve' | 'auto_reject';
export type Decision = 'approved' | 'rejected' | 'confirmed' | 'vetoed' | 'max_iterations_reached';
export type ClosedReason = 'timeout' | 'cancelled' | 'superseded';
export type ChainStatus = 'active' | 'completed' | 'rejected' | 'aborted';
export type ReviewStatus =
  'pending' | 'awaiting_iteration' | 'awaiting_external' | 'monitoring' | 'decided' | 'expired';

export interface ReviewRequest<T extends object = Payload> {
  /** What the agent proposes. Pass `ExactJson.parse(text)` to send JSON text untouched. */
  payload: T | ExactJson;
  /** A slug or an id. Without one, every field is locked. */
  template?: string;
  title?: string;
  summary?: string;
  priority?: Priority;
  /** An email, a person's or key's id, or `role:admin`. */
  assignee?: string;
  assignment_ladder?: { actor: string; trigger_after_seconds: number }[];
  /** Which of the template's actions to offer, by id. */
  actions?: string[];
  timeout?: { seconds: number; action?: TimeoutAction };
  callback_url?: string;
  callback_events?: string[];
  confidence?: number;
  irreversibility?: 'reversible' | 'costly_reversible' | 'irreversible';
  oversight?: 'blocking' | 'monitoring';
  metadata?: object;
  /** Generated if absent. Give your own to find the same review again after your process restarts. */
  idempotency_key?: string;
  /** A newer request for the same subject supersedes the open one. */
  subject_key?: string;
  redeem_within_seconds?: number;
  use_by?: string | Date;
  trace_url?: string;
  max_iterations?: number;
}

export interface Review<T extends object = Payload> {
  id: string;
  project_id: string;
  template_id: string | null;
  template_slug: string | null;
  status: ReviewStatus;
  /** True only when the whole request is approved and final. */
  authorized: boolean;
  /** In a chain, this step's own decision. */
  decision: Decision | null;
  title: string | null;
  summary: string | null;
  payload: T | null;
  suggested_value: T | null;
  approved_value: T | null;
  approved_digest: string | null;
  edited_payload: Partial<T> | null;
  was_edited: boolean;
  current_version: number;
  iteration_count: number;
  priority: Priority;
  actions: string[];
  oversight: 'blocking' | 'monitoring';
  assignee: string | null;
  claimed_by: string | null;
  metadata: Payload | null;
  callback_url: string | null;
  idempotency_key: string | null;
  subject_key: string | null;
  feedback: string | null;
  prompt_edit: string | null;
  rejection_reasons: string[] | null;
  decided_by: string | null;
  decided_by_verified: boolean | null;
  decided_at: string | null;
  action_value: string | null;
  closed_reason: ClosedReason | null;
  superseded_by: string | null;
  chain_run_id: string | null;
  chain_step_id: string | null;
  chain_step_number: number | null;
  chain_total_steps: number | null;
  chain_status: ChainStatus | null;
  expires_at: string | null;
  use_by: string | null;
  redeemed_at: string | null;
  erased: boolean;
  created_by: string;
  created_at: string;
  updated_at: string;
}

export interface ReviewVersion {
  version: number;
  payload: Payload | null;
  /** What asked for the next version. */
  feedback: string | null;
  created_at: string;
}

export interface ReviewQuery extends PageQuery {
  status?: ReviewStatus | ReviewStatus[];
  priority?: Priority;
  template?: string;
  assignee?: string;
  decision?: Decision;
  chain_run_id?: string;
  from?: string | Date;
  to?: string | Date;
}

export interface Answer {
  feedback?: string;
  prompt_edit?: string;
  /** The changed fields, or the whole payload. */
  edited_payload?: object;
  rejection_reasons?: string[];
  /** Who this key is acting for. Recorded as a claim. */
  reviewer?: string;
  /** The version that was read. If it is no longer current, the answer is refused. */
  version?: number;
}
