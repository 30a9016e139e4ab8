import type { Decision, Payload } from '../reviews/types.js';
import { Listing } from '../transport/transport.js';
import type { PageQuery } from '../transport/transport.js';

export interface PastDecision {
  review_id: string;
  template: string | null;
  decision: Decision;
  was_edited: boolean;
  decided_at: string;
  suggested_value?: Payload;
  approved_value?: Payload;
  edited_payload?: Payload;
  feedback?: string;
  rejection_reasons?: string[];
}

export interface FeedbackQuery extends PageQuery {
  template?: string;
  /** `edited` means approved with edits. */
  outcome?: Decision | 'edited';
}

/** Past decisions, for an agent to learn from. */
export class Feedback extends Listing<PastDecision, FeedbackQuery> {
  protected readonly route = '/feedback';
}
