import type { Backing, ClosingAssessment, ModelInput, WeighedAnswer, YesOrNo } from '@countersign/contracts';

// What the model takes and gives is stored in events, so the contracts define it. Agents are any stable strings.
export type {
  AgentAnswer as Review,
  Assessment,
  Backing,
  ModelInput as WorkUnit,
  WeighedAnswer as WeighedReview,
  YesOrNo as Answer,
} from '@countersign/contracts';

export type Exclusion = NonNullable<WeighedAnswer['excluded']>;

/** What was really true of a closed unit. It carries the unit, so it may come any time later. */
export interface Outcome {
  unitId: string;
  unit: ModelInput;
  truth: YesOrNo;
  /** The assessment that the unit closed with. Give it only for a typical unit, since it calibrates. */
  closing?: ClosingAssessment;
}

export interface RankedAgent {
  agent: string;
  /** Estimated accuracy, on work that is good half the time. */
  trust: number;
  /** The standard deviation of that estimate. */
  doubt: number;
  /** Answers learned from in the competency; of several, the one with fewest; with none named, all. */
  answers: number;
}

export interface TrackRecord {
  /** The chance that the producer's next unit deserves a yes. */
  yesRate: number;
  units: number;
}

export interface CalibrationBin extends Backing {
  from: number;
  to: number;
  meanConfidence: number | null;
}
