import { gateResource, isoTime } from '@countersign/contracts';
import type { EvaluationResource, Recorded, WorkUnitResource, WorkUnitSummary } from '@countersign/contracts';
import type { Evaluated } from './work-unit-queries.js';
import type { WorkUnit } from './work-unit.js';

export function workUnitSummary(unit: WorkUnit): WorkUnitSummary {
  const { id, work, status, latest, outcome, spotCheck } = unit;
  return {
    object: 'work_unit',
    id,
    name: work.name,
    instance_uuid: work.runId,
    workflow: work.workflow,
    step_id: work.stepId,
    status,
    verdict: status === 'resolved' ? (latest?.verdict ?? null) : null,
    confidence: latest?.confidence ?? null,
    reviews: latest?.reviews.filter(({ excluded }) => !excluded).length ?? 0,
    backing: latest?.backing ?? null,
    outcome: outcome
      ? {
          truth: outcome.truth,
          source: outcome.source,
          calibrates: outcome.calibrates,
          review_id: outcome.reviewId ?? null,
          at: isoTime(outcome.at),
        }
      : null,
    spot_check: spotCheck ? { review_id: spotCheck.reviewId, open: spotCheck.open } : null,
    created_at: isoTime(unit.createdAt),
  };
}

export function workUnitResource(unit: WorkUnit, evaluations: Recorded<Evaluated>[]): WorkUnitResource {
  const { producer, producerCompetencies, gate } = unit.work;
  return {
    ...workUnitSummary(unit),
    producer_name_sha256: producer ?? null,
    producer_competency_names: producerCompetencies,
    requirements: gate && gateResource(gate),
    evaluations: evaluations.map(evaluationResource),
  };
}

function evaluationResource({ event: { evaluation }, at }: Recorded<Evaluated>): EvaluationResource {
  return {
    round: evaluation.reviews.length,
    at: isoTime(at),
    decision: evaluation.decision,
    verdict: evaluation.verdict,
    confidence: evaluation.confidence,
    log_odds: evaluation.logOdds,
    prior_yes: evaluation.priorYes,
    answers: evaluation.reviews.map(({ agent, ...weighed }) => ({ agent_name_sha256: agent, ...weighed })),
    backing: evaluation.backing,
    model_version: evaluation.modelVersion,
    fold_position: evaluation.foldPosition,
  };
}
