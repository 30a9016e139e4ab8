// Checks one step's own settings. How steps join up is in flow.ts.
import { PRIORITIES } from '@countersign/contracts';
import type { AskStep, CallStep, Gate, StepBase } from './definition.js';
import { LIMITS } from './limits.js';
import { choose, type Problems, show } from './problems.js';
import type { Clause, ClauseNode, StepNode } from './syntax.js';
import { readUntil, UNTIL_RESOLVED } from './until.js';
import {
  among,
  competencies,
  confidence,
  flag,
  identifier,
  jsonText,
  type Reader,
  readSettings,
  reviewCount,
  scalar,
  text,
} from './values.js';

/** A step without its place in the workflow. */
export type StepBody = Omit<CallStep, 'id' | 'next'> | Omit<AskStep, 'id' | 'next'>;
type Common = Omit<StepBase, 'id' | 'next'>;

export const PASSPHRASE_KEY = 'secret';

const DEFAULT_CONFIDENCE = 0.9;
const DEFAULT_EXTRA_ROUNDS = 3;
const UNIT_MS = { seconds: 1000, minutes: 60_000, hours: 3_600_000, days: 86_400_000 };
const UNITS = Object.keys(UNIT_MS) as (keyof typeof UNIT_MS)[];

const urlKey: Reader<string> = (node, what, problems) => {
  const key = identifier(node, what, problems);
  if (key !== PASSPHRASE_KEY) return key;
  return problems.add(
    node.at,
    `The input key "${PASSPHRASE_KEY}" holds the run's passphrase. Expected another key for a URL.`,
  );
};

const CALL_SETTINGS = { url_key: urlKey, reviewer_url_key: urlKey };
const WORK_UNIT_SETTINGS = {
  minimum_reviews: reviewCount,
  minimum_confidence: confidence,
  maximum_reviews: reviewCount,
  reviewer_competency_names: competencies,
  producer_competency_names: competencies,
  work_unit_name: text,
};
const ASK_SETTINGS = {
  template: text,
  assignee: text,
  priority: among(...PRIORITIES),
  judges_work: flag,
};

export function clausesOf<Kind extends ClauseNode['kind']>(node: StepNode, kind: Kind): Clause<Kind>[] {
  return node.clauses.filter((clause): clause is Clause<Kind> => clause.kind === kind);
}

/** `escalated` is the id of the call whose `no` or halt led here. */
export function readStep(node: StepNode, escalated: string | null, problems: Problems): StepBody | undefined {
  const as = single(node, 'as', problems);
  const payload = single(node, 'payload', problems);
  const deadline = single(node, 'deadline', problems);
  const common: Common = {
    name: (as && text(scalar(as.name), "a step's name", problems)) ?? null,
    payloadJson: payload ? jsonText(payload.value, problems) : '{}',
    deadlineMs: (deadline && readDeadline(deadline, problems)) ?? null,
  };
  return node.kind === 'call' ? readCall(node, common, problems) : readAsk(node, common, escalated, problems);
}

function single<Kind extends ClauseNode['kind']>(
  node: StepNode,
  kind: Kind,
  problems: Problems,
): Clause<Kind> | undefined {
  const [first, ...repeats] = clausesOf(node, kind);
  for (const { at } of repeats) problems.add(at, `This step already has ${show(kind)}. Keep one.`);
  return first;
}

function readDeadline({ amount, unit }: Clause<'deadline'>, problems: Problems): number | undefined {
  const plural = UNITS.find((name) => name === `${unit.image}s`) ?? choose(unit, UNITS, 'unit', problems);
  if (!plural) return undefined;
  const ms = Math.round(Number(amount.image) * UNIT_MS[plural]);
  if (ms >= UNIT_MS.seconds && ms <= LIMITS.deadlineDays * UNIT_MS.days) return ms;
  return problems.add(amount, `Expected a deadline from 1 second to ${LIMITS.deadlineDays} days.`);
}

function readCall(node: StepNode, common: Common, problems: Problems): StepBody | undefined {
  among('webhook_call')(scalar(node.subject), 'the kind of call', problems);
  const settings = readSettings(node.settings, CALL_SETTINGS, 'call', problems);
  const clause = single(node, 'work_unit', problems);
  if (!clause) {
    return problems.add(
      node.at,
      'Expected a `work_unit` clause on this call. For no review, write work_unit (minimum_reviews=0).',
    );
  }

  const before = problems.count;
  const unit = readSettings(clause.settings, WORK_UNIT_SETTINGS, 'work_unit', problems);
  // The checks below compare settings, and would only mislead if one of them were unreadable.
  if (problems.count > before) return undefined;
  const minimumReviews = unit.minimum_reviews;
  if (minimumReviews === undefined) {
    return problems.add(
      clause.at,
      'Expected `minimum_reviews` in this work_unit: 0 for no review, or how many it needs.',
    );
  }
  const maximumReviews =
    unit.maximum_reviews ?? Math.min(minimumReviews + DEFAULT_EXTRA_ROUNDS, LIMITS.reviews);
  if (minimumReviews > maximumReviews) {
    return problems.add(
      clause.at,
      `minimum_reviews=${minimumReviews} is above maximum_reviews=${maximumReviews}, so the work could never resolve.`,
    );
  }

  const gate: Gate | null =
    minimumReviews === 0
      ? null
      : {
          reviewerUrlKey: settings.reviewer_url_key ?? 'reviewer_url',
          minimumReviews,
          maximumReviews,
          minimumConfidence: unit.minimum_confidence ?? DEFAULT_CONFIDENCE,
          reviewerCompetencies: unit.reviewer_competency_names ?? [],
          until: UNTIL_RESOLVED,
        };
  const untilClause = single(node, 'until', problems);
  const until = (untilClause && readUntil(untilClause, gate, problems)) ?? UNTIL_RESOLVED;
  return {
    kind: 'call',
    ...common,
    urlKey: settings.url_key ?? 'url',
    workUnitName: unit.work_unit_name ?? null,
    producerCompetencies: unit.producer_competency_names ?? [],
    gate: gate && { ...gate, until },
  };
}

function readAsk(
  node: StepNode,
  common: Common,
  escalated: string | null,
  problems: Problems,
): StepBody | undefined {
  for (const { kind, at } of [...clausesOf(node, 'work_unit'), ...clausesOf(node, 'until')]) {
    problems.add(at, `${show(kind)} belongs to a call. An ask ends with one person's decision.`);
  }
  const settings = readSettings(node.settings, ASK_SETTINGS, 'ask', problems);
  if (settings.judges_work && !escalated) {
    problems.add(
      node.at,
      'There is no work to judge here. Expected judges_work=true only in the `on no` or `on halt` branch of a call.',
    );
  }
  const title = text(scalar(node.subject), 'the question', problems);
  if (title === undefined) return undefined;
  return {
    kind: 'ask',
    ...common,
    title,
    template: settings.template ?? null,
    assignee: settings.assignee ?? null,
    priority: settings.priority ?? 'normal',
    judges: settings.judges_work === false ? null : escalated,
  };
}
