import { EMPTY_OBJECT } from '../json/exact-json.js';
import { jsonPatch } from '../json/patch.js';
import { isoTime } from '../log/recorded.js';
import { policySnapshot } from '../templates/policy.js';
import type { PolicyInForce } from '../templates/policy.js';
import { readMembers } from './review-content.js';
import type { ContentReader } from './review-content.js';
import type { Decision, ReviewBrief } from './review-events.js';

export interface CallbackV1Source {
  reviewId: string;
  projectSlug: string;
  review: ReviewBrief;
  policy: PolicyInForce;
  /** Absent while the review waits, and when it expired. */
  decision?: Decision;
}

/** The data of a `callback.v1` body, which polling returns too. */
export async function callbackV1Data(source: CallbackV1Source, read: ContentReader): Promise<object> {
  const { review, decision } = source;
  const [request, notes, original = EMPTY_OBJECT, approved] = await Promise.all([
    readMembers(read, review.request),
    readMembers(read, decision?.notes),
    read(review.payload),
    read(decision?.value),
  ]);
  // A rejection approves nothing, so a workflow that forgets to check `outcome` has nothing to act on.
  const final = approved ?? EMPTY_OBJECT;
  const metadata = request.get('metadata') ?? {};
  return {
    api_version: 'v1',
    schema_version: 'review.v1',
    callback_version: 'callback.v1',
    review_id: source.reviewId,
    external_id: request.get('external_id') ?? null,
    project_key: source.projectSlug,
    agent_key: request.get('agent_key') ?? null,
    workflow_key: request.get('workflow_key') ?? null,
    metadata,
    review: {
      schema_version: 'review.v1',
      workflow_revision: review.template?.revision ?? null,
      policy_snapshot: policySnapshot(source.policy),
      title: request.get('title') ?? null,
      summary: request.get('summary') ?? null,
      details_markdown: request.get('details_markdown') ?? null,
      priority: request.get('priority') ?? review.priority,
      risk: request.get('risk') ?? null,
      expires_at: isoTime(review.timeout?.at),
      agent: request.get('agent') ?? null,
      metadata,
      fields: request.get('fields') ?? [],
      initial_values: original,
      attachments: request.get('attachments') ?? [],
    },
    outcome: decision ? (decision.value ? 'approved' : 'rejected') : null,
    original_values: original,
    final_values: final,
    output: final,
    changes: approved ? jsonPatch(original, approved) : [],
    rejection_reasons: notes.get('rejection_reasons') ?? [],
    note: notes.get('feedback') ?? '',
    decided_at: isoTime(decision?.at),
    delivered_at: null,
  };
}
