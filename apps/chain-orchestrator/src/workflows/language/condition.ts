import type { Comparison, Condition, Gate, State } from './definition.js';

/** A work unit after a reviewer's answer has been evaluated. */
export interface Progress {
  /** The answer that the decision engine resolves to now, or null. */
  resolved: 'yes' | 'no' | null;
  confidence: number;
  /** Every answer, those of a repeated reviewer or of the producer included. */
  rounds: number;
  /** Independent answers only. */
  yesAnswers: number;
  noAnswers: number;
}

/** The outcome of a gated step, or `invite` for another round. No condition lets unresolved work pass. */
export function nextMove(gate: Gate, progress: Progress): 'yes' | 'no' | 'halt' | 'invite' {
  const { resolved, confidence, rounds, yesAnswers, noAnswers } = progress;
  const state: State = {
    result_ready: resolved !== null,
    verdict: resolved ?? 'none',
    confidence,
    rounds,
    reviews: yesAnswers + noAnswers,
    yes_answers: yesAnswers,
    no_answers: noAnswers,
  };
  if (holds(gate.until, state)) return resolved ?? 'halt';
  return rounds < gate.maximumReviews ? 'invite' : 'halt';
}

export function holds(condition: Condition, state: State): boolean {
  if ('all' in condition) return condition.all.every((part) => holds(part, state));
  if ('any' in condition) return condition.any.some((part) => holds(part, state));
  return compare(state[condition.field], condition);
}

export function compare(actual: Comparison['value'], { operator, value }: Comparison): boolean {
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
