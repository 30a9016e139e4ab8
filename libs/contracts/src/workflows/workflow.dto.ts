import type { ExactJson } from '../json/exact-json.js';
import { LIMITS } from '../limits.js';
import { callerKey } from '../reviews/review.dto.js';
import { Optional, Required } from '../validation/fields.js';
import { PageQuery } from '../validation/page.dto.js';
import {
  exact,
  fraction,
  integer,
  line,
  list,
  matching,
  oneOf,
  slug,
  text,
  uuid,
} from '../validation/rules.js';
import { YES_OR_NO } from './gate.js';
import type { YesOrNo } from './gate.js';
import { WORKFLOW_RUN_STATUSES } from './run-events.js';
import type { WorkflowRunStatus } from './run-events.js';
import { WORK_UNIT_STATUSES } from './work-unit-events.js';
import type { WorkUnitStatus } from './work-unit-events.js';

const version = integer(1, 1_000_000);

export const agentNameSha256 = matching(
  /^[0-9A-Fa-f]{64}$/,
  'the SHA-256 of the agent’s name, as 64 hex digits',
);
export const workUnitName = matching(/^(?!\s*$)[^\p{Cc}\p{Cs}]{1,200}$/u, 'one line of 1 to 200 characters');

export class RegisterWorkflowDto {
  @Required(text(256 * 1024), 'The workflow, which gives its own name and version.') source!: string;
}

export class WorkflowQuery extends PageQuery {
  @Optional(slug, 'Only this workflow’s versions.') name?: string;
}

export class WorkflowVersionQuery {
  @Optional(version, 'The default is the highest.') version?: number;
}

export class StartWorkflowRunDto {
  @Optional(exact('object'), 'The workflow’s URLs, and its passphrase as `secret`. Other keys are dropped.')
  input?: ExactJson;
  @Optional(version, 'The default is the highest.') version?: number;
  @Optional(callerKey, 'The same key with the same body returns the same run.') idempotency_key?: string;
}

export class WorkflowRunQuery extends PageQuery {
  @Optional(slug, 'A workflow’s name.') workflow?: string;
  @Optional(oneOf(WORKFLOW_RUN_STATUSES)) status?: WorkflowRunStatus;
}

/** The whole vocabulary of a callback. Which parts it needs depends on its round. */
export class WorkflowCallbackDto {
  @Optional(oneOf(YES_OR_NO), 'Required of a reviewer.') answer?: YesOrNo;
  @Optional(agentNameSha256, 'Required of a reviewer.') agent_name_sha256?: string;
  @Optional(workUnitName, 'Required of a producer, unless the workflow names the work.')
  work_unit_name?: string;
}

export class WorkflowCallbackQuery {
  @Optional(text(200), 'Part of the round’s `callback_url`.') token?: string;
}

export class RegisterAgentDto {
  @Required(line()) name!: string;
  @Optional(list(line(), 50), 'Replaces those of an agent that is already registered.')
  competencies?: string[];
}

export class RankingQuery {
  @Optional(integer(1, LIMITS.pageSize)) limit: number = 50;
  @Optional(integer(0, LIMITS.total)) offset: number = 0;
}

export class AgentQuery extends RankingQuery {
  @Optional(line(), 'Only agents that claim it, by their trust in it.') competency?: string;
}

export class WorkUnitQuery extends PageQuery {
  @Optional(oneOf(WORK_UNIT_STATUSES)) status?: WorkUnitStatus;
  @Optional(line()) name?: string;
  @Optional(uuid, 'Only this run’s units.') instance_uuid?: string;
}

export class ReportOutcomeDto {
  @Required(oneOf(YES_OR_NO), 'Whether the work really deserved a yes.') truth!: YesOrNo;
}

export class CalibrationQuery {
  @Optional(line(), 'The default is the whole project.') competency?: string;
}

export class SpotChecksDto {
  @Optional(fraction, 'The lasting share of resolved units to check; 0 turns spot checks off.') rate?: number;
  @Optional(integer(1, 1000)) max_open?: number;
}
