import type { ExactJson } from '../json/exact-json.js';
import { LIMITS } from '../limits.js';
import { PRIORITIES } from '../reviews/review-terms.js';
import type { Priority } from '../reviews/review-terms.js';
import { callerKey, eventFilter, seconds } from '../reviews/review.dto.js';
import { Optional, Required } from '../validation/fields.js';
import { PageQuery } from '../validation/page.dto.js';
import {
  email,
  exact,
  flag,
  integer,
  line,
  list,
  nested,
  oneOf,
  slug,
  text,
  url,
} from '../validation/rules.js';
import { RUN_STATUSES } from './chain-events.js';
import type { RunStatus } from './chain-events.js';

const MAX_SEATS = 20;

export class ChainAssigneeDto {
  @Required(oneOf(['role', 'user', 'external_token'])) kind!: 'role' | 'user' | 'external_token';
  @Optional(oneOf(['admin', 'reviewer'])) role?: string;
  @Optional(email, 'Of a person, or of the outside signer to whom the link is sent.') email?: string;
  @Optional(line(), 'The id of a person or an API key.') user_id?: string;
  @Optional(seconds, 'How long an outside signer’s link lasts; two days by default.')
  expires_in_seconds?: number;
  @Optional(flag, 'The outside signer must also enter an emailed code.') require_code?: boolean;
}

export class QuorumDto {
  @Required(integer(1, MAX_SEATS), 'How many must approve.') required!: number;
  @Optional(integer(1, MAX_SEATS), 'With one `assignee` role: how many may answer.') seats?: number;
}

export class ChainStepDto {
  @Required(slug) id!: string;
  @Optional(line(), 'A slug or an id. In a chain_config, the default is that template.') template?: string;
  @Optional(nested(ChainAssigneeDto)) assignee?: ChainAssigneeDto;
  @Optional(list(nested(ChainAssigneeDto), MAX_SEATS, 1), 'One for each seat of a quorum.')
  assignees?: ChainAssigneeDto[];
  @Optional(nested(QuorumDto)) quorum?: QuorumDto;
  @Optional(text(1000, 1), 'A CEL expression on `payload`. The step is skipped only if it gives false.')
  condition?: string;
  @Optional(line()) name?: string;
  @Optional(text(5000), 'Guidance for the reviewer.') description?: string;
  @Optional(oneOf(PRIORITIES)) priority?: Priority;
  @Optional(seconds) timeout_seconds?: number;
  @Optional(exact('object')) metadata?: ExactJson;
  @Optional(list(slug, LIMITS.chainSteps), 'Earlier steps. Steps always run in the order listed.')
  depends_on?: string[];
  @Optional(oneOf(['abort', 'continue', 'branch'])) rejection_policy?: 'abort' | 'continue' | 'branch';
  @Optional(integer(1, LIMITS.chainSteps), 'The number of the earlier step that a rejection goes back to.')
  rejection_branch_to?: number;
}

export class ChainDefinitionDto {
  @Optional(oneOf(['1.0'])) version?: string;
  @Optional(oneOf(['sequential']), 'For people in parallel, give a step a quorum.') mode?: string;
  @Optional(line()) name?: string;
  @Optional(oneOf(['terminate', 'back_one', 'restart']), 'For steps with no policy of their own.')
  rejection_policy: 'terminate' | 'back_one' | 'restart' = 'terminate';
  @Optional(exact('object')) metadata?: ExactJson;
  @Required(list(nested(ChainStepDto), LIMITS.chainSteps, 1)) steps!: ChainStepDto[];
}

export class CreateChainRunDto {
  @Required(nested(ChainDefinitionDto)) definition!: ChainDefinitionDto;
  @Required(exact('object')) initial_payload!: ExactJson;
  @Optional(text(500)) title?: string;
  @Optional(url) callback_url?: string;
  @Optional(eventFilter) callback_events?: string[];
  @Optional(exact('object')) metadata?: ExactJson;
  @Optional(callerKey) idempotency_key?: string;
  @Optional(callerKey) subject_key?: string;
}

export class ChainRunQuery extends PageQuery {
  @Optional(oneOf(RUN_STATUSES)) status?: RunStatus;
}
