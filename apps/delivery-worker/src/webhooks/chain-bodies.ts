import {
  actorLabel,
  assigneeSpec,
  deciderName,
  isoTime,
  presentTranscript,
  presentVerdict,
  readMembers,
  sameJson,
} from '@countersign/contracts';
import type {
  ContentReader,
  EventOf,
  ExactJson,
  PlannedSeat,
  PublicChainEvent,
  Recorded,
} from '@countersign/contracts';

/** The members of a `chain.` webhook, apart from its `type` and `chain_run_id`. */
export async function chainBody(
  { event, at }: Recorded<PublicChainEvent>,
  read: ContentReader,
): Promise<object> {
  const { run } = event;
  const ended = { initial_review_id: run.firstReviewId, authorized: event.type === 'chain.completed' };
  switch (event.type) {
    case 'chain.step_opened': {
      const { step, reviewIds } = event.turn;
      const name = (await readMembers(read, run.definition))
        .get('steps')
        ?.items[step.number - 1]?.members.get('name');
      return {
        step_number: step.number,
        step_id: step.id,
        step_name: name,
        previous_step_id: event.previousReviewId ?? null,
        next_review_id: reviewIds[0],
        review_ids: reviewIds,
        assignee: assigneeSpec(step.seats[0] as PlannedSeat),
        created_at: isoTime(at),
      };
    }
    case 'chain.step_decided': {
      const { verdict, decision } = event;
      return {
        step_index: verdict.number,
        step_id: verdict.stepId,
        ...(await presentVerdict(verdict, read)),
        authorized: false,
        edited_payload: (await readMembers(read, verdict.notes)).get('edited_payload') ?? null,
        approved_value: (await read(decision?.value)) ?? null,
        action: decision?.action ? { id: decision.action.id, label: decision.action.label } : null,
      };
    }
    case 'chain.step_rejected':
      return {
        step_index: event.verdict.number,
        applied_policy: event.policy,
        next_step_index: event.next ?? null,
        ...(await rejection(event, read)),
      };
    case 'chain.step_halted':
      return { review_id: event.reviewId ?? run.firstReviewId, reason: event.reason, code: event.code };
    case 'chain.completed':
      return { status: 'completed', ...ended, ...(await completion(event, read)), completed_at: isoTime(at) };
    case 'chain.rejected':
      return {
        status: 'rejected',
        ...ended,
        rejected_at: isoTime(at),
        rejection_policy: run.rejectionPolicy,
        rejecting_step_id: event.verdict.stepId,
        rejecting_step_number: event.verdict.number,
        ...(await rejection(event, read)),
        transcript: await presentTranscript(event.transcript, read),
      };
    case 'chain.aborted':
      return {
        status: 'aborted',
        ...ended,
        anchor_review_id: event.anchorReviewId,
        aborted_by: actorLabel(event.by),
        reason: event.reason,
        skipped_step_count: event.skipped,
      };
  }
}

async function rejection(
  { verdict }: EventOf<PublicChainEvent, 'chain.step_rejected' | 'chain.rejected'>,
  read: ContentReader,
): Promise<object> {
  return {
    rejecting_review_id: verdict.reviewId,
    rejection_feedback: (await presentVerdict(verdict, read)).feedback,
  };
}

async function completion(
  event: EventOf<PublicChainEvent, 'chain.completed'>,
  read: ContentReader,
): Promise<object> {
  const { run, decision } = event;
  const [submitted, approved, notes, request, definition] = await Promise.all([
    readMembers(read, event.submitted),
    read(decision.value),
    readMembers(read, decision.notes),
    readMembers(read, run.header.request),
    readMembers(read, run.definition),
  ]);
  const changed = ([name, value]: [string, ExactJson]): boolean =>
    !submitted.has(name) || !sameJson(submitted.get(name) as ExactJson, value);
  const edits = new Map([...(approved?.members ?? [])].filter(changed));
  return {
    final_review_id: event.verdict.reviewId,
    final_decision: 'approved',
    decided_by: deciderName(decision),
    decided_at: isoTime(decision.at),
    approved_value: approved ?? null,
    approved_digest: notes.get('approved_digest') ?? null,
    edited_payload: edits.size > 0 ? edits : null,
    was_edited: edits.size > 0,
    iteration_count: event.iterations,
    rejection_policy: run.rejectionPolicy,
    metadata: request.get('metadata') ?? definition.get('metadata') ?? null,
    transcript: await presentTranscript(event.transcript, read),
  };
}
