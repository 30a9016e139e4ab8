import type { WeighedAnswer } from './agent.js';
import type { ReviewGate, YesOrNo } from './gate.js';
import type { GateResource } from './run-resources.js';
import type { Backing, OutcomeSource, RoundDecision, WorkUnitStatus } from './work-unit-events.js';

export interface TrustResource {
  /** Estimated accuracy, on work that is good half the time. */
  trust: number;
  /** The standard deviation of that estimate. */
  doubt: number;
  /** How many answers it was learned from: those in the competency, or all if none is named. */
  answers: number;
}

export interface AgentResource {
  object: 'agent';
  name: string;
  agent_name_sha256: string;
  competencies: string[];
  created_at: string;
}

export type RankedAgentResource = AgentResource & TrustResource;

export interface AgentDetailResource extends AgentResource {
  /** One entry for each competency, after one for work that names none. */
  records: (TrustResource & { competency: string | null; produced: { units: number; yes_rate: number } })[];
}

export interface EvaluationResource {
  round: number;
  at: string;
  decision: RoundDecision;
  verdict: YesOrNo;
  confidence: number;
  log_odds: number;
  prior_yes: number;
  answers: (Omit<WeighedAnswer, 'agent'> & { agent_name_sha256: string })[];
  backing: Backing;
  model_version: number;
  fold_position: number;
}

export interface WorkUnitSummary {
  object: 'work_unit';
  id: string;
  name: string;
  instance_uuid: string;
  workflow: string;
  step_id: string;
  status: WorkUnitStatus;
  /** Null unless the work has resolved. */
  verdict: YesOrNo | null;
  confidence: number | null;
  /** The number of independent answers. */
  reviews: number;
  backing: Backing | null;
  outcome: {
    truth: YesOrNo;
    source: OutcomeSource;
    calibrates: boolean;
    review_id: string | null;
    at: string;
  } | null;
  spot_check: { review_id: string; open: boolean } | null;
  created_at: string;
}

export interface WorkUnitResource extends WorkUnitSummary {
  producer_name_sha256: string | null;
  producer_competency_names: string[];
  requirements: GateResource | null;
  evaluations: EvaluationResource[];
}

export interface CalibrationResource {
  object: 'calibration';
  competency: string | null;
  outcomes: number;
  bins: (Backing & { from: number; to: number; mean_confidence: number | null })[];
}

export interface SpotChecksResource {
  object: 'spot_checks';
  rate: number;
  max_open: number;
  /** The chance that the next resolved unit is checked, if fewer than `max_open` are open. */
  current_rate: number;
  open: { work_unit_id: string; review_id: string }[];
}

export function gateResource(gate: ReviewGate): GateResource {
  return {
    minimum_reviews: gate.minimumReviews,
    minimum_confidence: gate.minimumConfidence,
    maximum_reviews: gate.maximumReviews,
    reviewer_competency_names: gate.reviewerCompetencies,
  };
}
