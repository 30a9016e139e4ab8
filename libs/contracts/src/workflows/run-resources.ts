import type { YesOrNo } from './gate.js';
import type {
  WorkflowException,
  WorkflowInput,
  WorkflowRunStatus,
  WorkflowStepOutcome,
} from './run-events.js';
import type { RoundDecision } from './work-unit-events.js';

export interface WorkflowResource {
  object: 'workflow';
  id: string;
  name: string;
  version: number;
  inputs: WorkflowInput[];
  templates: string[];
  created_at: string;
  /** Only when one workflow is read. */
  source?: string;
}

export interface GateResource {
  minimum_reviews: number;
  minimum_confidence: number;
  maximum_reviews: number;
  reviewer_competency_names: string[];
}

export interface WorkflowRoundResource {
  number: number;
  role: 'producer' | 'reviewer';
  opened_at: string;
  answered_at: string | null;
  agent_name_sha256: string | null;
  answer: YesOrNo | null;
  /** Callbacks that were turned down with 422, and the latest reason. */
  refused_callbacks: number;
  last_refusal: WorkflowException | null;
  evaluation: {
    decision: RoundDecision;
    verdict: YesOrNo;
    confidence: number;
    minimum_confidence: number;
  } | null;
}

export interface WorkflowStepResource {
  step_id: string;
  name: string | null;
  kind: 'call' | 'ask';
  /** Null while the step runs. */
  outcome: WorkflowStepOutcome | null;
  exception: WorkflowException | null;
  started_at: string;
  deadline_at: string | null;
  ended_at: string | null;
  work_unit_id: string | null;
  review_id: string | null;
  rounds: WorkflowRoundResource[];
}

export interface RunWorkUnitResource {
  id: string;
  name: string;
  step_id: string;
  /** Null unless the work has resolved. */
  verdict: YesOrNo | null;
  confidence: number | null;
  minimum_confidence: number | null;
  /** The number of independent answers. */
  reviews: number;
}

export interface WorkflowRunSummary {
  object: 'workflow_run';
  instance_uuid: string;
  project_uuid: string;
  workflow: string;
  version: number;
  status: WorkflowRunStatus;
  exception: (WorkflowException & { step_id: string }) | null;
  current_step_id: string | null;
  created_by: string;
  created_at: string;
  ended_at: string | null;
}

export interface WorkflowRunResource extends WorkflowRunSummary {
  work_units: RunWorkUnitResource[];
  steps: WorkflowStepResource[];
}
