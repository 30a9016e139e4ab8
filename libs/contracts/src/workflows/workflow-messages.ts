import { message } from '../log/message.js';
import type { ContentRef, SecretRef } from '../log/recorded.js';
import type { Page } from '../validation/page.dto.js';
import type {
  AgentDetailResource,
  AgentResource,
  CalibrationResource,
  RankedAgentResource,
  SpotChecksResource,
  WorkUnitResource,
  WorkUnitSummary,
} from './engine-resources.js';
import type { YesOrNo } from './gate.js';
import type { SealedRunInput } from './run-events.js';
import type { WorkflowResource, WorkflowRunResource, WorkflowRunSummary } from './run-resources.js';
import type {
  AgentQuery,
  CalibrationQuery,
  RankingQuery,
  RegisterAgentDto,
  SpotChecksDto,
  WorkflowQuery,
  WorkflowRunQuery,
  WorkUnitQuery,
} from './workflow.dto.js';

/** `created` is false when the request repeats an earlier one. */
export interface Registered<T> {
  resource: T;
  created: boolean;
}

/** A callback, cut down to its vocabulary. Null stands for a value that was sent but is not valid. */
export interface CallbackWords {
  /** The body was not a JSON object. */
  unreadable?: true;
  answer?: YesOrNo | null;
  agent?: string | null;
  agentIsRegistered?: boolean;
  name?: string | null;
}

export interface CallbackReceipt {
  object: 'workflow_callback';
  instance_uuid: string;
  round: number;
  /** This answer had already been taken. */
  repeated: boolean;
}

type ById = { id: string };

/** Answered by chain-orchestrator. */
export const workflowMessages = {
  register: message<ById & { source: ContentRef }, Registered<WorkflowResource>>('workflows.register'),
  list: message<WorkflowQuery, Page<WorkflowResource>>('workflows.list'),
  get: message<{ name: string; version?: number }, { resource: WorkflowResource; source: ContentRef }>(
    'workflows.get',
  ),
  start: message<ById & { workflowId: string; input: SealedRunInput }, Registered<WorkflowRunResource>>(
    'workflow-runs.start',
  ),
  listRuns: message<WorkflowRunQuery, Page<WorkflowRunSummary>>('workflow-runs.list'),
  getRun: message<ById, WorkflowRunResource>('workflow-runs.get'),
  cancel: message<ById, WorkflowRunResource>('workflow-runs.cancel'),
  signingKey: message<ById, { signingKey?: SecretRef }>('workflow-runs.signing-key'),
  callback: message<ById & { round: number; words: CallbackWords }, CallbackReceipt>(
    'workflow-runs.callback',
  ),
};

/** Answered by decision-engine. */
export const engineMessages = {
  registerAgent: message<RegisterAgentDto, Registered<AgentResource>>('agents.register'),
  isRegistered: message<{ agent: string }, boolean>('agents.is-registered'),
  rankAgents: message<AgentQuery, Page<RankedAgentResource>>('agents.rank'),
  getAgent: message<{ agent: string }, AgentDetailResource>('agents.get'),
  recommend: message<ById & RankingQuery, Page<RankedAgentResource>>('agents.recommend'),
  listUnits: message<WorkUnitQuery, Page<WorkUnitSummary>>('work-units.list'),
  getUnit: message<ById, WorkUnitResource>('work-units.get'),
  reportOutcome: message<ById & { truth: YesOrNo }, WorkUnitResource>('work-units.report-outcome'),
  calibration: message<CalibrationQuery, CalibrationResource>('model.calibration'),
  spotChecks: message<object, SpotChecksResource>('model.spot-checks'),
  setSpotChecks: message<SpotChecksDto, SpotChecksResource>('model.set-spot-checks'),
};
