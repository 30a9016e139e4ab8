import { actorLabel, briefOf, deciderName, isoTime, publicName, readMembers } from '@countersign/contracts';
import type {
  ActionTaken,
  Actor,
  ContentReader,
  ContentRef,
  Decision,
  PublicReviewEvent,
  Recorded,
} from '@countersign/contracts';
import type { Announcement } from './announcer.js';

type ReviewRecord = Recorded<PublicReviewEvent>;

/** The `/api/v1` webhooks for one stored event. A chain step's outcome is announced by its run instead. */
export function reviewAnnouncements(recorded: ReviewRecord, read: ContentReader): Announcement[] {
  const { event, actor, at } = recorded;
  const review = briefOf(recorded);
  const about = { review_id: recorded.streamId, chain_run_id: review.seat?.runId };
  const main = (body: Announcement['body'], name?: string): Announcement => ({
    event: publicName(event),
    name,
    body: async () => ({ ...about, ...(await body()) }),
  });
  const actionTaken = (
    action: ActionTaken | undefined,
    by: Actor,
    notes: ContentRef | undefined,
  ): Announcement[] => {
    if (!action || review.seat) return [];
    const body = (): Promise<object> => actionBody(recorded, action, by, notes, read);
    return [{ event: 'review.action_taken', callbackByDefault: action.kind === 'side_effect', body }];
  };

  switch (event.type) {
    case 'review.opened':
      return [
        main(() => ({
          template_slug: review.template?.slug ?? null,
          priority: review.priority,
          created_at: isoTime(at),
        })),
      ];
    case 'review.decided': {
      const { decision } = event;
      if (review.seat) return [];
      return [
        main(() => decisionBody(recorded, decision, read)),
        ...actionTaken(decision.action, decision.by, decision.notes),
      ];
    }
    case 'review.closed': {
      const timeout_action = event.reason === 'timeout' ? 'expire' : null;
      const body = {
        authorized: false,
        closed_reason: event.reason,
        superseded_by: event.supersededBy,
        timeout_action,
        expired_at: isoTime(at),
      };
      return review.seat ? [] : [main(() => body)];
    }
    case 'review.changes_requested': {
      const { id, webhook_event } = event.action;
      const name = webhook_event ?? (id === 'request_changes' ? 'review.retried' : `review.iteration_${id}`);
      const body = async (): Promise<object> => {
        const notes = await readMembers(read, event.notes);
        const said = {
          version: review.version,
          feedback: notes.get('feedback'),
          prompt_edit: notes.get('prompt_edit'),
        };
        if (name === 'review.retried') return { action: 'retry', ...said };
        return {
          event: name,
          action_id: id,
          ...said,
          feedback: said.feedback ?? null,
          actor: { type: actor.type, id: actor.id },
          timestamp: isoTime(at),
        };
      };
      return [main(body, name), ...actionTaken(event.action, actor, event.notes)];
    }
    case 'review.action_taken':
      return actionTaken(event.action, actor, event.notes);
    case 'review.resubmitted':
      return [main(() => ({ version: review.version, resubmitted_at: isoTime(at) }))];
    case 'review.assigned': {
      const when =
        event.ladderIndex === undefined
          ? { assigned_at: isoTime(at) }
          : { ladder_index: event.ladderIndex, escalated_at: isoTime(at) };
      return [main(() => ({ previous_assignee: event.previous, new_assignee: event.assignee, ...when }))];
    }
    case 'review.returned':
      return [
        main(async () => {
          const notes = await readMembers(read, event.notes);
          const text = {
            [event.reason === 'declined' ? 'decline_reason' : 'question_text']: notes.get('text'),
          };
          return { recipient_label: notes.get('recipient_label') ?? null, reverted_at: isoTime(at), ...text };
        }),
      ];
    case 'review.veto_delivery_failed':
      return [main(() => ({ delivery_id: event.deliveryId, failed_at: isoTime(at) }))];
  }
}

async function decisionBody(
  recorded: ReviewRecord,
  decision: Decision,
  read: ContentReader,
): Promise<object> {
  const review = briefOf(recorded);
  const { outcome, action } = decision;
  const [notes, suggested, approved] = await Promise.all([
    readMembers(read, decision.notes),
    read(review.suggested),
    read(decision.value),
  ]);
  const at = isoTime(decision.at);
  const by = deciderName(decision);
  const bySystem = decision.by.type === 'system';
  if (outcome === 'vetoed') return { vetoed_at: at, vetoed_by: by, note: notes.get('feedback') };
  if (outcome === 'confirmed') return { confirmed_at: at, decided_by: by, lapsed: bySystem };
  return {
    decision: outcome,
    authorized: outcome === 'approved',
    decided_at: at,
    was_edited: decision.edited,
    suggested_value: suggested,
    approved_value: approved,
    approved_digest: notes.get('approved_digest'),
    edited_payload: notes.get('edited_payload'),
    feedback: notes.get('feedback'),
    prompt_edit: notes.get('prompt_edit'),
    rejection_reasons: notes.get('rejection_reasons'),
    reviewer: bySystem ? undefined : by,
    decided_by: by,
    decided_by_verified: decision.claimedReviewer === undefined,
    action_value: action?.id,
    action_label: action?.label,
    auto_approved: (bySystem && outcome === 'approved') || undefined,
    iteration_count: review.version - 1,
  };
}

async function actionBody(
  recorded: ReviewRecord,
  action: ActionTaken,
  by: Actor,
  ref: ContentRef | undefined,
  read: ContentReader,
): Promise<object> {
  const notes = await readMembers(read, ref);
  const { version } = briefOf(recorded);
  return {
    event: 'review.action_taken',
    review_id: recorded.streamId,
    review_version: version,
    previous_version: version,
    action: { ...action, decision_value: action.decision_value ?? null },
    actor: { type: by.type, id: by.id, name: actorLabel(by) },
    feedback: notes.get('feedback') ?? null,
    edited_payload: notes.get('edited_payload') ?? null,
    trigger_path: by.type === 'signer' ? 'token' : 'manual',
    timestamp: isoTime(recorded.at),
  };
}
