import type { ExactJson } from '../json/exact-json.js';
import { LIMITS } from '../limits.js';
import { Optional, Required } from '../validation/fields.js';
import { PageQuery } from '../validation/page.dto.js';
import {
  exact,
  flag,
  fraction,
  integer,
  line,
  list,
  matching,
  nested,
  oneOf,
  slug,
  text,
  time,
  url,
  uuid,
} from '../validation/rules.js';
import { WEBHOOK_EVENTS } from './public-events.js';
import { IRREVERSIBILITIES, OUTCOMES, PRIORITIES, REVIEW_STATUSES, TIMEOUT_ACTIONS } from './review-terms.js';
import type { Irreversibility, Outcome, Priority, ReviewStatus, TimeoutAction } from './review-terms.js';

export const seconds = integer(1, LIMITS.deadlineSeconds);
export const callerKey = text(255, 1);
export const prose = text(100_000);
export const eventFilter = list(oneOf([...WEBHOOK_EVENTS, '*']), 50);
const version = integer(1, 2 ** 31 - 1);

export class TimeoutDto {
  @Required(seconds) seconds!: number;
  @Optional(oneOf(TIMEOUT_ACTIONS), 'The default is `expire`.') action?: TimeoutAction;
}

export class RungDto {
  @Required(line(254)) actor!: string;
  @Required(integer(0, LIMITS.deadlineSeconds), 'Counted from creation.') trigger_after_seconds!: number;
}

export class CreateReviewDto {
  @Required(exact('object'), 'What the agent proposes. It comes back exactly as sent.') payload!: ExactJson;
  @Optional(line(), 'A slug or an id. Without one, every field is locked.') template?: string;
  @Optional(text(500)) title?: string;
  @Optional(text(5000)) summary?: string;
  @Optional(url) callback_url?: string;
  @Optional(eventFilter, 'Replaces the default set of events for `callback_url`.') callback_events?: string[];
  @Optional(oneOf(PRIORITIES)) priority?: Priority;
  @Optional(list(slug, 20, 1), 'Which of the template’s actions to offer, by id.') actions?: string[];
  @Optional(fraction) confidence?: number;
  @Optional(oneOf(IRREVERSIBILITIES)) irreversibility?: Irreversibility;
  @Optional(oneOf(['blocking', 'monitoring'])) oversight?: 'blocking' | 'monitoring';
  @Optional(line(254), 'An email, a person’s or key’s id, or `role:admin`.') assignee?: string;
  @Optional(list(nested(RungDto), 20)) assignment_ladder?: RungDto[];
  @Optional(exact('object')) metadata?: ExactJson;
  @Optional(nested(TimeoutDto)) timeout?: TimeoutDto;
  @Optional(callerKey, 'The same key with the same body returns the same review.') idempotency_key?: string;
  @Optional(callerKey, 'A newer request for the same subject supersedes the open one.') subject_key?: string;
  @Optional(seconds, 'An approval can be redeemed for this long.') redeem_within_seconds?: number;
  @Optional(time, 'An approval cannot be redeemed from this time on.') use_by?: string;
  @Optional(matching(/^https:\/\/\S{1,2040}$/, 'an https:// URL')) trace_url?: string;
  @Optional(integer(0, 1000), 'How many times the agent may be asked for changes.') max_iterations?: number;
}

export class AnswerDto {
  @Optional(prose) feedback?: string;
  @Optional(prose) prompt_edit?: string;
  @Optional(exact('object'), 'The changed fields, or the whole payload.') edited_payload?: ExactJson;
  @Optional(list(line(), 50), 'From the policy’s list.') rejection_reasons?: string[];
  @Optional(prose, 'Another name for `feedback`.') note?: string;
  @Optional(line(254), 'Who an API key says it is acting for. Recorded as a claim.') reviewer?: string;
  @Optional(version, 'The version that the reviewer read. If it is no longer current, the answer is 409.')
  version?: number;
}

export class DecideDto extends AnswerDto {
  @Required(oneOf(['approved', 'rejected', 'edited'])) decision!: 'approved' | 'rejected' | 'edited';
  @Optional(line()) action_value?: string;
  @Optional(line()) action_label?: string;
}

export class TakeActionDto extends AnswerDto {
  @Required(slug) action_id!: string;
}

export class ResubmitDto {
  @Required(exact('object')) payload!: ExactJson;
  @Required(version, 'The review’s `current_version`.') version!: number;
}

export class RedeemDto {
  @Optional(callerKey, 'Lets the winner repeat its call after a lost response.') idempotency_key?: string;
  @Optional(
    matching(/^sha256:[0-9a-f]{64}$/, 'a digest as in approved_digest'),
    'Refuse if another value was approved.',
  )
  approved_digest?: string;
}

export class AssignDto {
  @Optional(line(254), 'Leave it out to unassign.') assignee?: string;
}

export class ReviewQuery extends PageQuery {
  @Optional(list(oneOf([...REVIEW_STATUSES, 'archived']), 7)) status?: ReviewStatus[];
  @Optional(oneOf(PRIORITIES)) priority?: Priority;
  @Optional(line(), 'A slug or an id.') template?: string;
  @Optional(line(254)) assignee?: string;
  @Optional(oneOf(OUTCOMES)) decision?: Outcome;
  @Optional(uuid) chain_run_id?: string;
  @Optional(time, 'Created at or after.') from?: string;
  @Optional(time, 'Created at or before.') to?: string;
}

export class FeedbackQuery extends PageQuery {
  @Optional(line(), 'A slug or an id.') template?: string;
  @Optional(oneOf([...OUTCOMES, 'edited']), '`edited` means approved with edits.') outcome?:
    Outcome | 'edited';
}

export class WaitQuery {
  @Optional(integer(0, 24 * 3600), `Seconds; at most ${LIMITS.waitSeconds} are waited.`) timeout: number = 30;
  @Optional(flag, 'Also return when a reviewer asks for changes.') changes?: boolean;
}

export class StreamQuery {
  @Optional(line(), 'From POST /events/ticket. Not needed with an Authorization header.') ticket?: string;
  @Optional(uuid, 'Only this review; a decision already made is reported first.') review_id?: string;
  @Optional(integer(0, Number.MAX_SAFE_INTEGER), 'For clients that cannot send Last-Event-ID.')
  last_event_id?: number;
}
