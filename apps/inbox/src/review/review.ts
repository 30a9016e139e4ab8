import type {
  Action,
  ClosedReason,
  Field,
  Irreversibility,
  Outcome,
  Policy,
  Priority,
  ReviewStatus,
  TimelineEntry,
  TimeoutAction,
} from '@countersign/contracts';
import type { ExactJson } from '@countersign/contracts/json';
import type { UseQueryOptions } from '@tanstack/react-query';
import { api, keepExact } from '../api/index.js';

/** What a colleague and an outside signer are both shown. */
export interface Proposal {
  title: string | null;
  summary: string | null;
  /** Absent once it is erased. */
  payload?: ExactJson;
  template_fields: Field[];
  template: {
    name: string;
    instructions?: string | null;
    allow_notes?: boolean;
    enable_review_links?: boolean;
  } | null;
  /** The rest of a `/v1` request. */
  details?: ExactJson;
  policy_snapshot: Omit<Policy, 'rejection_reasons'> & Partial<Policy>;
  available_actions: Action[];
  current_version: number;
  in_quorum: boolean;
  expires_at: string | null;
}

export interface Review extends Proposal {
  id: string;
  status: ReviewStatus;
  priority: Priority;
  oversight: 'blocking' | 'monitoring';
  confidence: number | null;
  irreversibility: Irreversibility | null;
  timeout_action: TimeoutAction | null;
  max_iterations: number | null;
  metadata?: ExactJson;
  trace_url: string | null;
  origin?: { kind: 'workflow_step' | 'spot_check'; id: string };
  assignee: string | null;
  claimed_by: string | null;
  /** Why the signed-in person may not answer. */
  barred: string | null;
  pending_decision: {
    decision: Outcome;
    decided_by: string;
    decided_by_actor: { id: string };
    final_at: string;
  } | null;
  decision: Outcome | null;
  decided_by: string | null;
  decided_by_verified: boolean | null;
  decided_at: string | null;
  edited_payload?: ExactJson;
  approved_digest: string | null;
  closed_reason: ClosedReason | null;
  superseded_by: string | null;
  chain_run_id: string | null;
  chain_step_number: number | null;
  chain_total_steps: number | null;
  chain_status: string | null;
  timeline: TimelineEntry[];
  created_by: string;
  created_at: string;
}

export function reviewQuery(id: string): UseQueryOptions<Review> {
  const path = `/inbox/reviews/${encodeURIComponent(id)}`;
  return {
    queryKey: [path],
    queryFn: async ({ signal }) =>
      keepExact<Review>(await api.exact(path, {}, signal), [
        'payload',
        'details',
        'metadata',
        'edited_payload',
      ]),
    // Its policy is its template's, or else its project's.
    meta: { follows: [id, 'template', 'project', 'chain'] },
  };
}

/** Nobody has answered, and it has not closed. */
export function isUndecided({ status, pending_decision }: Review): boolean {
  return status !== 'decided' && status !== 'expired' && !pending_decision;
}
