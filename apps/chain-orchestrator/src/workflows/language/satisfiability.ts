// Decides whether a condition can hold, by narrowing ranges of states instead of listing the states.
import { meetsComparison } from '@countersign/contracts';
import type { Until, UntilComparison, UntilState } from '@countersign/contracts';
import type { Gate } from './definition.js';

type Range = readonly [low: number, high: number];
type NumberField = Exclude<keyof UntilState, 'result_ready' | 'verdict'>;

/** A set of states: one verdict, and an inclusive range for each number. */
export type Region = Pick<UntilState, 'result_ready' | 'verdict'> & Record<NumberField, Range>;

type Thresholds = Pick<Gate, 'minimumReviews' | 'maximumReviews' | 'minimumConfidence'>;

const OPPOSITE: Record<UntilComparison['operator'], UntilComparison['operator']> = {
  '==': '!=',
  '!=': '==',
  '<': '>=',
  '>=': '<',
  '>': '<=',
  '<=': '>',
};
const ZERO: Range = [0, 0];

/** The one state of an ungated step whose producer has called back. */
export const UNGATED: Region = {
  result_ready: true,
  verdict: 'none',
  confidence: ZERO,
  rounds: ZERO,
  reviews: ZERO,
  yes_answers: ZERO,
  no_answers: ZERO,
};

/** The states with this verdict that a gated step can be in after an answer. */
export function statesWith(verdict: UntilState['verdict'], gate: Thresholds): Region {
  const resolved = verdict !== 'none';
  return {
    result_ready: resolved,
    verdict,
    confidence: [resolved ? gate.minimumConfidence : 0, 1 - Number.EPSILON / 2],
    rounds: [1, gate.maximumReviews],
    reviews: [resolved ? gate.minimumReviews : 0, gate.maximumReviews],
    yes_answers: [0, gate.maximumReviews],
    no_answers: [0, gate.maximumReviews],
  };
}

export function canHold(condition: Until, region: Region): boolean {
  return narrow(region, condition).length > 0;
}

/** Whether every run meets the condition, and so halts, while it still has too few reviews to resolve. */
export function alwaysHoldsTooEarly(condition: Until, gate: Thresholds): boolean {
  const carryOn = narrow(statesWith('none', gate), negate(condition));
  // Rounds and reviews grow by at most one at a time, so a run passes through each smaller count.
  for (let count = 1; count < gate.minimumReviews; count++) {
    for (const field of ['rounds', 'reviews'] as const) {
      if (!carryOn.some((region) => canHold({ field, operator: '==', value: count }, region))) return true;
    }
  }
  return false;
}

function negate(condition: Until): Until {
  if ('all' in condition) return { any: condition.all.map(negate) };
  if ('any' in condition) return { all: condition.any.map(negate) };
  return { ...condition, operator: OPPOSITE[condition.operator] };
}

/** The parts of a region in which the condition holds. */
function narrow(region: Region, condition: Until): Region[] {
  if ('any' in condition) return condition.any.flatMap((part) => narrow(region, part));
  if ('all' in condition) {
    return condition.all.reduce((left, part) => left.flatMap((each) => narrow(each, part)), [region]);
  }
  const { field } = condition;
  if (field === 'result_ready' || field === 'verdict')
    return meetsComparison(region[field], condition) ? [region] : [];
  const [low, high] = region[field];
  return rangesWhere(condition)
    .map(([from, to]): Range => [Math.max(low, from), Math.min(high, to)])
    .filter(([from, to]) => from <= to)
    .map((range) => ({ ...region, [field]: range }))
    .filter(countsAddUp);
}

function rangesWhere({ field, operator, value }: UntilComparison): Range[] {
  const at = Number(value);
  const step = field === 'confidence' ? Number.EPSILON / 2 : 1;
  const below: Range = [-Infinity, at - step];
  const above: Range = [at + step, Infinity];
  const ranges: Record<UntilComparison['operator'], Range[]> = {
    '==': [[at, at]],
    '!=': [below, above],
    '<': [below],
    '<=': [[-Infinity, at]],
    '>': [above],
    '>=': [[at, Infinity]],
  };
  return ranges[operator];
}

/** Whether the ranges allow yes_answers + no_answers = reviews <= rounds. */
function countsAddUp({ yes_answers: yes, no_answers: no, reviews, rounds }: Region): boolean {
  return Math.max(yes[0] + no[0], reviews[0]) <= Math.min(yes[1] + no[1], reviews[1], rounds[1]);
}
