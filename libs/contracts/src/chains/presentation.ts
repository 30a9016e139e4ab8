import { isoTime } from '../log/recorded.js';
import { readMembers } from '../reviews/review-content.js';
import type { ContentReader } from '../reviews/review-content.js';
import type { PlannedSeat, Verdict } from './chain-events.js';

/** A seat's assignee, in the form that a definition gives it. */
export function assigneeSpec({ assignee, signer }: PlannedSeat): object {
  if (signer)
    return { kind: 'external_token', email: signer.email, expires_in_seconds: signer.expiresInSeconds };
  if (assignee.startsWith('role:')) return { kind: 'role', role: assignee.slice('role:'.length) };
  return { kind: 'user', [assignee.includes('@') ? 'email' : 'user_id']: assignee };
}

export async function presentVerdict(
  verdict: Verdict,
  read: ContentReader,
): Promise<Record<string, unknown>> {
  return {
    review_id: verdict.reviewId,
    decision: verdict.outcome,
    decided_by: verdict.by,
    decided_at: isoTime(verdict.at),
    feedback: (await readMembers(read, verdict.notes)).get('feedback') ?? null,
  };
}

export function presentTranscript(transcript: Verdict[], read: ContentReader): Promise<object[]> {
  return Promise.all(
    transcript.map(async (verdict) => ({
      step_id: verdict.stepId,
      step_number: verdict.number,
      assignee: verdict.assignee,
      ...(await presentVerdict(verdict, read)),
      duration_seconds: Math.max(0, Math.round((verdict.at - verdict.openedAt) / 1000)),
    })),
  );
}
