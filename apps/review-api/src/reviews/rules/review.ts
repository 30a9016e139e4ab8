import { started } from '@countersign/contracts';
import type {
  ActionTaken,
  Actor,
  ClosedReason,
  ContentRef,
  Decision,
  Identified,
  PolicyInForce,
  ReviewBrief,
  ReviewEvent,
  ReviewHeader,
  ReviewStatus,
  ReviewTerms,
  RunResult,
  Stamp,
} from '@countersign/contracts';

export type Stage =
  | { is: 'open' }
  | { is: 'awaiting_changes'; notes?: ContentRef }
  // Answered is not final: outside the inbox it still reads as open.
  | { is: 'answered'; decision: Decision; finalAt: number }
  | { is: 'decided'; decision: Decision; at: number }
  | {
      is: 'closed';
      reason: ClosedReason;
      supersededBy?: string;
      by: Actor;
      policy: PolicyInForce;
      at: number;
    };

export interface Review extends Identified {
  header: ReviewHeader;
  terms: ReviewTerms;
  createdAt: number;
  updatedAt: number;
  stage: Stage;
  /** Of the content, counted from 1. */
  version: number;
  /** The current payload, once it differs from `header.suggested`. */
  resubmitted?: ContentRef;
  assignee?: string;
  /** The highest rung of the escalation ladder that has been reached. */
  ladderIndex?: number;
  claimedBy?: Actor;
  link?: { id: string; expiresAt: number };
  lastAction?: { action: ActionTaken; by: Actor; at: number };
  run?: RunResult & { at: number };
  /** On a run's first review: the run was cancelled or superseded, though it may not have ended yet. */
  withdrawn?: true;
  redeemed?: { at: number; token?: string };
  erased?: true;
}

export function evolve(state: Review | undefined, event: ReviewEvent, stamp: Stamp): Review {
  const { at, projectId, streamId: id } = stamp;
  if (event.type === 'review.opened') {
    const { header, terms } = event;
    return {
      id,
      projectId,
      header,
      terms,
      createdAt: at,
      updatedAt: at,
      stage: { is: 'open' },
      version: 1,
      assignee: terms.assignee,
    };
  }
  const review = started(state);
  // Not even `updatedAt` may hint at an answer that can still be undone.
  if (event.type === 'review.answered') {
    return { ...review, stage: { is: 'answered', decision: event.decision, finalAt: event.finalAt } };
  }
  if (event.type === 'review.answer_undone') return { ...review, stage: { is: 'open' } };
  return { ...review, updatedAt: at, ...changeBy(event, stamp) };
}

function changeBy(event: ReviewEvent, { at, actor }: Stamp): Partial<Review> {
  switch (event.type) {
    case 'review.decided': {
      const { decision } = event;
      const lastAction = decision.action && {
        lastAction: { action: decision.action, by: decision.by, at: decision.at },
      };
      return { stage: { is: 'decided', decision, at }, claimedBy: undefined, link: undefined, ...lastAction };
    }
    case 'review.closed': {
      const { reason, supersededBy, policy } = event;
      return {
        stage: { is: 'closed', reason, supersededBy, by: actor, policy, at },
        claimedBy: undefined,
        link: undefined,
      };
    }
    case 'review.changes_requested':
      return {
        stage: { is: 'awaiting_changes', notes: event.notes },
        lastAction: { action: event.action, by: actor, at },
      };
    case 'review.change_request_withdrawn':
      return { stage: { is: 'open' } };
    case 'review.resubmitted':
      return { stage: { is: 'open' }, version: event.review.version, resubmitted: event.review.payload };
    case 'review.action_taken':
      return { lastAction: { action: event.action, by: actor, at } };
    case 'review.claimed':
      return { claimedBy: actor };
    case 'review.released':
      return { claimedBy: undefined };
    case 'review.assigned':
      return {
        assignee: event.assignee ?? undefined,
        claimedBy: undefined,
        ...(event.ladderIndex !== undefined && { ladderIndex: event.ladderIndex }),
      };
    case 'review.link_issued':
      return { link: { id: event.linkId, expiresAt: event.expiresAt } };
    case 'review.link_closed':
    case 'review.returned':
      return { link: undefined };
    case 'review.run_withdrawn':
      return { withdrawn: true };
    case 'review.run_ended':
      return { run: { ...event.result, at } };
    case 'review.redeemed':
      return { redeemed: { at, token: event.token } };
    case 'review.erased':
      return { erased: true };
    default:
      return {};
  }
}

export function payloadOf({ resubmitted, header }: Review): ContentRef {
  return resubmitted ?? header.suggested;
}

export function brief(review: Review): ReviewBrief {
  return {
    ...review.header,
    createdAt: review.createdAt,
    version: review.version,
    payload: payloadOf(review),
  };
}

/** The status that the outside world sees. */
export function statusOf({ stage, terms, link }: Review): ReviewStatus {
  if (stage.is === 'decided') return 'decided';
  if (stage.is === 'closed') return 'expired';
  if (stage.is === 'awaiting_changes') return 'awaiting_iteration';
  if (terms.monitoring) return 'monitoring';
  return link ? 'awaiting_external' : 'pending';
}

export function finalDecision({ stage }: Review): Decision | undefined {
  return stage.is === 'decided' ? stage.decision : undefined;
}

export function hasEnded({ stage }: Review): boolean {
  return stage.is === 'decided' || stage.is === 'closed';
}

/** When the whole request was settled: for a chain step, that is the end of its run. */
export function settledAt({ header, stage, run }: Review): number | undefined {
  if (header.seat) return run?.at;
  return 'at' in stage ? stage.at : undefined;
}

/** The final approval of the whole request, if it has one. Nothing else authorises an agent to act. */
export function authorization(review: Review): Decision | undefined {
  if (review.header.seat) return review.run?.status === 'completed' ? review.run.decision : undefined;
  const decision = finalDecision(review);
  return decision?.outcome === 'approved' ? decision : undefined;
}
