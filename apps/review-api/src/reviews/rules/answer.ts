import { refuse } from '@countersign/contracts';
import type {
  Action,
  ContentRef,
  Decision,
  Outcome,
  PolicyInForce,
  Refused,
  ReviewEvent,
} from '@countersign/contracts';
import { DEFAULT_ACTIONS, taken } from './actions.js';
import { brief, statusOf } from './review.js';
import type { Review } from './review.js';
import { alreadyDecided, identities, unlessEntitled, unlessUndecided } from './standing.js';
import type { Acting } from './standing.js';

/** How the reviewer named what they want: each route has its own way. */
export type Choice =
  | { by: 'outcome'; outcome: 'approved' | 'rejected'; actionId?: string; actionLabel?: string }
  | { by: 'action'; actionId: string }
  | { by: 'retry' }
  | { by: 'monitoring'; outcome: 'vetoed' | 'confirmed' };

export interface Answer extends Acting {
  choice: Choice;
  policy: PolicyInForce;
  /** The version that the reviewer read, if they said. */
  version?: number;
  hasFeedback: boolean;
  reasons: string[];
  claimedReviewer?: string;
}

/** What an admitted answer does. `outcome` is absent when the review stays undecided. */
export interface Intent {
  action?: Action;
  outcome?: Outcome;
}

export interface AnswerContent {
  notes?: ContentRef;
  value?: ContentRef;
  edited: boolean;
}

/** The first half of answering: every rule that needs no content. */
export function admitAnswer(review: Review, answer: Answer): Intent | Refused {
  const refusal =
    unlessUndecided(review, answer.now) ??
    unlessEntitled(review, answer) ??
    unlessCurrent(review, answer.version);
  if (refusal) return refusal;
  const intent = intentOf(review, answer);
  return 'refused' in intent ? intent : (unlessExplained(intent, answer) ?? intent);
}

/** The second half, once the content is stored. */
export function answerEvents(
  review: Review,
  answer: Answer,
  { action, outcome }: Intent,
  content: AnswerContent,
): ReviewEvent[] {
  if (!outcome) {
    const type = action?.kind === 'iteration' ? 'review.changes_requested' : 'review.action_taken';
    return [{ type, action: taken(action as Action), notes: content.notes, review: brief(review) }];
  }
  const { actor, claimedReviewer, now, policy, link } = answer;
  const decision: Decision = {
    outcome,
    by: actor,
    claimedReviewer,
    at: now,
    action: action && taken(action),
    policy,
    ...content,
    ...(review.header.seat && { identities: identities(answer) }),
  };
  // An outside signer has no inbox to undo from.
  if (policy.undo_seconds === 0 || link) return [{ type: 'review.decided', decision, review: brief(review) }];
  return [{ type: 'review.answered', decision, finalAt: now + policy.undo_seconds * 1000 }];
}

export function undo({ stage }: Review, { actor, now }: Acting): ReviewEvent[] | Refused {
  if (stage.is === 'decided' || (stage.is === 'answered' && now >= stage.finalAt)) {
    return {
      refused: {
        ...alreadyDecided().refused,
        code: 'undo_window_closed',
        message: 'The undo window has ended, and the decision is final.',
      },
    };
  }
  // Nobody else learns that there is an answer to undo.
  if (stage.is !== 'answered' || stage.decision.by.id !== actor.id) {
    return refuse(
      'conflict',
      'nothing_to_undo',
      'You have no decision on this review to undo. Only whoever decided can undo.',
    );
  }
  return [{ type: 'review.answer_undone' }];
}

export function actionsOf({ terms }: Review): Action[] {
  return terms.actions ?? DEFAULT_ACTIONS;
}

export function unlessCurrent(review: Review, version: number | undefined): Refused | undefined {
  if (version === undefined || version === review.version) return undefined;
  const message = `You read version ${version}, but the review is at version ${review.version}. Read it again.`;
  return refuse('conflict', 'version_mismatch', message, 'version');
}

function intentOf(review: Review, { choice, actor }: Answer): Intent | Refused {
  if (choice.by === 'monitoring') {
    if (!review.terms.monitoring)
      return refuse(
        'conflict',
        'not_monitoring',
        'Only a monitoring review is vetoed or confirmed. Use /decide.',
      );
    if (actor.type !== 'person')
      return refuse(
        'forbidden',
        'human_actor_required',
        'Only a signed-in person can veto or confirm. Use the inbox.',
      );
    return { outcome: choice.outcome };
  }
  if (review.terms.monitoring) {
    return refuse(
      'conflict',
      'monitoring_requires_veto_or_confirm',
      'The agent has already acted. Use /veto or /confirm.',
    );
  }
  const action = chosenAction(actionsOf(review), choice);
  if (!action) {
    const offered = actionsOf(review)
      .map(({ id }) => id)
      .join(', ');
    return refuse(
      'invalid',
      'action.unknown_action',
      `This review does not offer that action. It offers ${offered}.`,
      'action_id',
    );
  }
  if (review.stage.is === 'awaiting_changes' && action.kind !== 'side_effect') {
    return refuse(
      'conflict',
      'review_awaiting_changes',
      'The agent has been asked for changes. Wait for them, or withdraw the request with /cancel-request.',
    );
  }
  if (
    action.enabled_for_status?.includes(statusOf(review)) === false &&
    statusOf(review) !== 'awaiting_external'
  ) {
    return refuse(
      'conflict',
      'action.status_not_allowed',
      `${action.id} is only offered while the status is ${action.enabled_for_status.join(' or ')}.`,
    );
  }
  const outOfRounds =
    action.kind === 'iteration' && review.version > (review.terms.maxIterations ?? Infinity);
  return { action, outcome: outOfRounds ? 'max_iterations_reached' : action.decision_value };
}

function chosenAction(actions: Action[], choice: Exclude<Choice, { by: 'monitoring' }>): Action | undefined {
  if (choice.by === 'retry')
    return (
      actions.find(({ id }) => id === 'request_changes') ?? actions.find(({ kind }) => kind === 'iteration')
    );
  const named = actions.find(({ id }) => id === choice.actionId);
  if (choice.by === 'action') return named;
  const action = named ?? actions.find(({ decision_value }) => decision_value === choice.outcome);
  if (action?.decision_value !== choice.outcome) return undefined;
  // On this route only the policy can demand feedback, and the caller may name the button that was pressed.
  return {
    ...action,
    id: choice.actionId ?? action.id,
    label: choice.actionLabel ?? action.label,
    requires_feedback: false,
  };
}

function unlessExplained({ action }: Intent, { policy, hasFeedback, reasons }: Answer): Refused | undefined {
  const rejecting = action?.decision_value === 'rejected';
  if (reasons.length > 0 && !rejecting) {
    return refuse(
      'invalid',
      'rejection_reason_not_allowed',
      'rejection_reasons go with a rejection only. Leave them out.',
      'rejection_reasons',
    );
  }
  if (
    policy.rejection_reasons.length > 0 &&
    !reasons.every((reason) => policy.rejection_reasons.includes(reason))
  ) {
    const message = `rejection_reasons must come from the policy’s list: ${policy.rejection_reasons.join('; ')}.`;
    return refuse('invalid', 'rejection_reason_not_allowed', message, 'rejection_reasons');
  }
  if (policy.feedback_mode === 'off' && action?.kind === 'decision') {
    return hasFeedback
      ? refuse(
          'invalid',
          'feedback_not_allowed',
          'This review’s policy takes no feedback. Leave it out.',
          'feedback',
        )
      : undefined;
  }
  const required = action?.requires_feedback === true || (rejecting && policy.feedback_mode === 'required');
  if (!required || hasFeedback || reasons.length > 0) return undefined;
  return refuse(
    'invalid',
    'action.feedback_required',
    'feedback is required for this action. Say why.',
    'feedback',
  );
}
