import type { Actor } from '../log/recorded.js';
import type { AgentAnswer, WeighedAnswer } from './agent.js';
import type { ReviewGate, YesOrNo } from './gate.js';

/** A piece of work, as its run describes it. Its name is all that Countersign knows of the work itself. */
export interface Work {
  name: string;
  producer?: string;
  producerCompetencies: string[];
  /** Null when the step is ungated. */
  gate: ReviewGate | null;
  runId: string;
  workflow: string;
  stepId: string;
  /** Who started the run. */
  createdBy: Actor;
}

/** Everything about a unit that the model takes into account. Answers are oldest first. */
export interface ModelInput {
  reviews: readonly AgentAnswer[];
  reviewerCompetencies?: readonly string[];
  producer?: string;
  producerCompetencies?: readonly string[];
}

/** The calibrating outcomes behind a confidence, and how often the verdict was right on them. */
export interface Backing {
  outcomes: number;
  accuracy: number | null;
}

export interface Assessment {
  verdict: YesOrNo;
  /** The chance that the verdict is right, from 0.5 to 1. */
  confidence: number;
  /** Log-odds of yes before calibration. */
  logOdds: number;
  /** The chance of yes before any answer, from the base rate and the producer's record. */
  priorYes: number;
  /** One entry for each answer, in the order given. */
  reviews: WeighedAnswer[];
  backing: Backing;
}

export type ClosingAssessment = Pick<Assessment, 'verdict' | 'confidence' | 'logOdds'>;

/** `continue`: too few reviews to judge. `add_review`: enough reviews, but no accepted result yet. */
export type RoundDecision = 'resolve' | 'continue' | 'add_review' | 'halt';

export interface Evaluation extends Assessment {
  decision: RoundDecision;
  modelVersion: number;
  /** How many events of the project's `model` stream had been folded in. */
  foldPosition: number;
}

export const WORK_UNIT_STATUSES = ['open', 'resolved', 'halted', 'ungated', 'abandoned'] as const;
export type WorkUnitStatus = (typeof WORK_UNIT_STATUSES)[number];

export type OutcomeSource = 'api' | 'spot_check' | 'escalation';

export type WorkUnitEvent =
  | { type: 'work_unit.opened'; work: Work }
  | { type: 'work_unit.evaluated'; runId: string; evaluation: Evaluation }
  // Its step ended first: by a deadline, a failed call or a cancellation.
  | { type: 'work_unit.abandoned' }
  | { type: 'work_unit.spot_check_requested'; reviewId: string; work: Work }
  // `withdrawn` means that the truth came by another way, so the review is still open.
  | { type: 'work_unit.spot_check_ended'; reviewId: string; withdrawn: boolean }
  | {
      type: 'work_unit.outcome_reported';
      truth: YesOrNo;
      source: OutcomeSource;
      calibrates: boolean;
      reviewId?: string;
    };

export interface SpotCheckPolicy {
  /** The lasting share of resolved units to check. */
  rate: number;
  maxOpen: number;
}

/** One stream for each project. Its order is the order in which the project's model learns. */
export type ModelEvent =
  | { type: 'model.started' }
  | { type: 'model.unit_learned'; workUnitId: string; input: ModelInput }
  | {
      type: 'model.outcome_learned';
      workUnitId: string;
      input: ModelInput;
      truth: YesOrNo;
      /** Present when the outcome calibrates. */
      closing?: ClosingAssessment;
    }
  | { type: 'model.spot_checks_set'; policy: SpotCheckPolicy };
