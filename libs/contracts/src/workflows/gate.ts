export const YES_OR_NO = ['yes', 'no'] as const;
export type YesOrNo = (typeof YES_OR_NO)[number];

/** The most competencies that one work unit may name on either side. */
export const MAX_UNIT_COMPETENCIES = 16;

/** What an `until state` condition can see, under the names that authors write. */
export interface UntilState {
  result_ready: boolean;
  verdict: YesOrNo | 'none';
  confidence: number;
  rounds: number;
  reviews: number;
  yes_answers: number;
  no_answers: number;
}

export interface UntilComparison {
  field: keyof UntilState;
  operator: '==' | '!=' | '<' | '<=' | '>' | '>=';
  value: UntilState[keyof UntilState];
}

export type Until = UntilComparison | { all: Until[] } | { any: Until[] };

/** How far a piece of work must be reviewed. The orchestrator compiles it, and the decision engine applies it. */
export interface ReviewGate {
  minimumReviews: number;
  maximumReviews: number;
  minimumConfidence: number;
  reviewerCompetencies: string[];
  until: Until;
}

/** A work unit after a reviewer's answer has been weighed. */
export interface GateProgress {
  /** The answer that meets the minimums now, or null. */
  resolved: YesOrNo | null;
  confidence: number;
  /** Every answer, those of a repeated reviewer or of the producer included. */
  rounds: number;
  /** Independent answers only. */
  yesAnswers: number;
  noAnswers: number;
}

/** The outcome of a gated step, or `invite` for another round. No condition lets unresolved work pass. */
export function nextMove(gate: ReviewGate, progress: GateProgress): YesOrNo | 'halt' | 'invite' {
  const { resolved, confidence, rounds, yesAnswers, noAnswers } = progress;
  const state: UntilState = {
    result_ready: resolved !== null,
    verdict: resolved ?? 'none',
    confidence,
    rounds,
    reviews: yesAnswers + noAnswers,
    yes_answers: yesAnswers,
    no_answers: noAnswers,
  };
  if (untilHolds(gate.until, state)) return resolved ?? 'halt';
  return rounds < gate.maximumReviews ? 'invite' : 'halt';
}

export function untilHolds(condition: Until, state: UntilState): boolean {
  if ('all' in condition) return condition.all.every((part) => untilHolds(part, state));
  if ('any' in condition) return condition.any.some((part) => untilHolds(part, state));
  return meetsComparison(state[condition.field], condition);
}

export function meetsComparison(
  actual: UntilComparison['value'],
  { operator, value }: UntilComparison,
): boolean {
  switch (operator) {
    case '==':
      return actual === value;
    case '!=':
      return actual !== value;
    case '<':
      return actual < value;
    case '<=':
      return actual <= value;
    case '>':
      return actual > value;
    case '>=':
      return actual >= value;
  }
}
