export type Answer = 'yes' | 'no';

export interface Review {
  agent: string;
  answer: Answer;
}

/** A piece of work and the answers it has had so far, oldest first. Agents are any stable strings. */
export interface WorkUnit {
  reviews: readonly Review[];
  reviewerCompetencies?: readonly string[];
  producer?: string;
  producerCompetencies?: readonly string[];
}

/** Why an answer adds no evidence: its agent has already answered, or made the work. */
export type Exclusion = 'repeat' | 'producer';

export interface WeighedReview extends Review {
  excluded: Exclusion | null;
  /** The agent's estimated accuracy, on work that is good half the time. */
  trust: number;
  /** 1 for a voice of its own, 1/n for one of n clones, 0 if excluded. */
  independence: number;
  /** Log-odds that this answer, taken alone, lends to its own side. Negative from a known liar. */
  weight: number;
}

/** The calibrating outcomes behind a confidence, and how often the verdict was right on them. */
export interface Backing {
  outcomes: number;
  accuracy: number | null;
}

export interface Assessment {
  verdict: Answer;
  /** The chance that the verdict is right, from 0.5 to 1. */
  confidence: number;
  /** Log-odds of yes before calibration. */
  logOdds: number;
  /** The chance of yes before any answer, from the base rate and the producer's record. */
  priorYes: number;
  /** One entry for each review, in the order given. */
  reviews: WeighedReview[];
  backing: Backing;
}

export type OutcomeSource = 'api' | 'spot_check' | 'escalation';

/** What was really true of a closed unit. It carries the unit, so it may come any time later. */
export interface Outcome {
  unitId: string;
  unit: WorkUnit;
  /** The assessment that the unit closed with. */
  assessment: Pick<Assessment, 'verdict' | 'confidence' | 'logOdds'>;
  truth: Answer;
  source: OutcomeSource;
}

export interface RankedAgent {
  agent: string;
  /** Estimated accuracy, on work that is good half the time. */
  trust: number;
  /** The standard deviation of that estimate. */
  doubt: number;
  /** Answers learned from in the competency; of several, the one with fewest. */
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
