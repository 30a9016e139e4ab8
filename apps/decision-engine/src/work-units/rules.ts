import { nextMove, refuse } from '@countersign/contracts';
import type {
  AgentAnswer,
  Assessment,
  Evaluation,
  ModelEvent,
  ModelInput,
  Refused,
  ReviewGate,
  RoundDecision,
  WorkUnitEvent,
} from '@countersign/contracts';
import { decideRound, MODEL_VERSION } from '../model/index.js';
import type { DecisionModel } from '../model/index.js';
import { isJudged } from './work-unit.js';
import type { Outcome, WorkUnit } from './work-unit.js';

/** Events for a work unit's stream and for its project's `model` stream. They commit together. */
export interface Findings {
  events: WorkUnitEvent[];
  lessons: ModelEvent[];
}

export const NOTHING: Findings = { events: [], lessons: [] };

export function modelInput({ work, latest }: WorkUnit, ...more: AgentAnswer[]): ModelInput {
  return {
    reviews: [...(latest?.reviews ?? []), ...more].map(({ agent, answer }) => ({ agent, answer })),
    reviewerCompetencies: work.gate?.reviewerCompetencies ?? [],
    ...(work.producer !== undefined && { producer: work.producer }),
    producerCompetencies: work.producerCompetencies,
  };
}

/** Weighs one more answer to an open unit, by a model that has learned `foldPosition` events. */
export function evaluationOf(
  unit: WorkUnit,
  answer: AgentAnswer,
  model: DecisionModel,
  foldPosition: number,
): Evaluation | undefined {
  const { gate } = unit.work;
  if (!gate || unit.status !== 'open') return undefined;
  const assessment = model.assess(modelInput(unit, answer));
  return { ...assessment, decision: applyGate(gate, assessment), modelVersion: MODEL_VERSION, foldPosition };
}

export function evaluate(
  unit: WorkUnit,
  answer: AgentAnswer,
  model: DecisionModel,
  foldPosition: number,
): Findings {
  const evaluation = evaluationOf(unit, answer, model, foldPosition);
  if (!evaluation) return NOTHING;
  const closes = evaluation.decision === 'resolve' || evaluation.decision === 'halt';
  return {
    events: [{ type: 'work_unit.evaluated', runId: unit.work.runId, evaluation }],
    lessons: closes
      ? [{ type: 'model.unit_learned', workUnitId: unit.id, input: modelInput(unit, answer) }]
      : [],
  };
}

/** The minimums say whether a result is ready; the step's `until` says whether to stop. */
function applyGate(gate: ReviewGate, assessment: Assessment): RoundDecision {
  const { verdict, confidence, reviews } = assessment;
  const byMinimums = decideRound(assessment, gate);
  const counted = reviews.filter(({ excluded }) => !excluded);
  const yesAnswers = counted.filter(({ answer }) => answer === 'yes').length;
  const move = nextMove(gate, {
    resolved: byMinimums === 'resolve' ? verdict : null,
    confidence,
    rounds: reviews.length,
    yesAnswers,
    noAnswers: counted.length - yesAnswers,
  });
  if (move === 'invite') return byMinimums === 'continue' ? 'continue' : 'add_review';
  return move === 'halt' ? 'halt' : 'resolve';
}

/** A unit takes one outcome. The same truth again changes nothing. */
export function reportOutcome(unit: WorkUnit, report: Omit<Outcome, 'calibrates'>): Findings | Refused {
  const { truth, source } = report;
  if (unit.status === 'open')
    return refuse(
      'conflict',
      'work_unit_open',
      'This work is still being reviewed. Report its outcome afterwards.',
    );
  if (unit.outcome?.truth === truth) return NOTHING;
  if (unit.outcome) {
    const message = `The outcome "${unit.outcome.truth}" is already recorded for this work, and cannot be changed.`;
    return refuse('conflict', 'outcome_already_reported', message, 'truth');
  }
  // Escalated units are not typical. But one that was also drawn at random stays in the sample, or the sample would not be.
  const typical = source !== 'escalation' || unit.spotCheck?.open === true;
  const judged = typical && isJudged(unit) ? unit.latest : undefined;
  const closing = judged && {
    verdict: judged.verdict,
    confidence: judged.confidence,
    logOdds: judged.logOdds,
  };
  return {
    events: [
      { type: 'work_unit.outcome_reported', ...report, calibrates: closing !== undefined },
      ...endSpotCheck(unit, { withdrawn: source !== 'spot_check' }),
    ],
    lessons: [
      {
        type: 'model.outcome_learned',
        workUnitId: unit.id,
        input: modelInput(unit),
        truth,
        ...(closing && { closing }),
      },
    ],
  };
}

export function endSpotCheck(
  { spotCheck }: WorkUnit,
  { withdrawn }: { withdrawn: boolean },
): WorkUnitEvent[] {
  return spotCheck?.open
    ? [{ type: 'work_unit.spot_check_ended', reviewId: spotCheck.reviewId, withdrawn }]
    : [];
}
