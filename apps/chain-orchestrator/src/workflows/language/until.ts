import type { Until, UntilComparison, UntilState } from '@countersign/contracts';
import type { Gate } from './definition.js';
import { LIMITS } from './limits.js';
import { choose, type Problems, show } from './problems.js';
import { alwaysHoldsTooEarly, canHold, type Region, statesWith, UNGATED } from './satisfiability.js';
import type { Clause, ComparisonNode, ConditionNode } from './syntax.js';
import { among, flag, fraction, type Reader, reviewCount, scalar } from './values.js';

export const UNTIL_RESOLVED: Until = { field: 'result_ready', operator: '==', value: true };

const FIELDS: { [Field in keyof UntilState]: Reader<UntilState[Field]> } = {
  result_ready: flag,
  verdict: among('yes', 'no', 'none'),
  confidence: fraction,
  rounds: reviewCount,
  reviews: reviewCount,
  yes_answers: reviewCount,
  no_answers: reviewCount,
};

/** Reads a condition, and refuses one under which the step could never pass. */
export function readUntil(clause: Clause<'until'>, gate: Gate | null, problems: Problems): Until | undefined {
  if (countComparisons(clause.condition) > LIMITS.comparisons) {
    return problems.add(clause.at, `A condition has at most ${LIMITS.comparisons} comparisons.`);
  }
  const passing = gate ? statesWith('yes', gate) : UNGATED;
  const states = gate ? [passing, statesWith('no', gate), statesWith('none', gate)] : [passing];
  const given = gate
    ? `with minimum_reviews=${gate.minimumReviews}, maximum_reviews=${gate.maximumReviews} and minimum_confidence=${gate.minimumConfidence}`
    : 'on an ungated step, which has no reviews';

  const condition = readCondition(clause.condition, (node) => readComparison(node, states, given, problems));
  if (!condition) return undefined;
  if (!states.some((region) => canHold(condition, region))) {
    return problems.add(clause.at, `This condition can never hold ${given}.`);
  }
  if (!canHold(condition, passing)) {
    return problems.add(
      clause.at,
      `This condition can never hold for work resolved as yes ${given}, so the step could never pass.`,
    );
  }
  if (gate && alwaysHoldsTooEarly(condition, gate)) {
    return problems.add(
      clause.at,
      `This condition always holds before minimum_reviews=${gate.minimumReviews} is reached, so the step would always halt.`,
    );
  }
  return condition;
}

function countComparisons(node: ConditionNode): number {
  return node.kind === 'comparison' ? 1 : node.parts.reduce((sum, part) => sum + countComparisons(part), 0);
}

function readCondition(
  node: ConditionNode,
  read: (node: ComparisonNode) => UntilComparison | undefined,
): Until | undefined {
  if (node.kind === 'comparison') return read(node);
  const parts = node.parts.map((part) => readCondition(part, read));
  if (!parts.every((part) => part !== undefined)) return undefined;
  if (parts.length === 1) return parts[0];
  return node.kind === 'all' ? { all: parts } : { any: parts };
}

function readComparison(
  node: ComparisonNode,
  states: Region[],
  given: string,
  problems: Problems,
): UntilComparison | undefined {
  const field = choose(node.field, Object.keys(FIELDS) as (keyof UntilState)[], 'state field', problems);
  if (!field) return undefined;
  const value = FIELDS[field](scalar(node.value), show(field), problems);
  if (value === undefined) return undefined;
  const operator = node.operator.image as UntilComparison['operator'];
  if (typeof value !== 'number' && operator !== '==' && operator !== '!=') {
    return problems.add(node.operator, `Expected \`==\` or \`!=\`, since ${show(field)} is not a number.`);
  }
  const comparison = { field, operator, value };
  if (states.some((region) => canHold(comparison, region))) return comparison;
  return problems.add(
    node.field,
    `${show(`${field} ${operator} ${node.value.image}`)} can never hold ${given}.`,
  );
}
