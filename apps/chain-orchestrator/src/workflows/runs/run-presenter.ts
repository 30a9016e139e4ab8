import { actorLabel, isoTime } from '@countersign/contracts';
import type {
  RunWorkUnitResource,
  WorkflowRoundResource,
  WorkflowRunResource,
  WorkflowRunSummary,
  WorkflowStepResource,
} from '@countersign/contracts';
import { currentStep, lastOf, openRound } from './run.js';
import type { Round, Run, RunStep } from './run.js';

export function summarizeRun(run: Run): WorkflowRunSummary {
  return {
    object: 'workflow_run',
    instance_uuid: run.id,
    project_uuid: run.projectId,
    workflow: run.workflow.name,
    version: run.workflow.version,
    status: run.status,
    exception: exceptionOf(run),
    current_step_id: currentStep(run)?.id ?? null,
    created_by: actorLabel(run.createdBy),
    created_at: isoTime(run.createdAt),
    ended_at: isoTime(run.endedAt),
  };
}

export function presentRun(run: Run): WorkflowRunResource {
  return {
    ...summarizeRun(run),
    work_units: run.steps.flatMap(workUnitsOf),
    steps: run.steps.map(presentStep),
  };
}

/** Why the open round is stuck, or else the latest thing that went wrong with a step. */
function exceptionOf(run: Run): WorkflowRunSummary['exception'] {
  const refusal = openRound(run)?.lastRefusal;
  if (refusal) return { ...refusal, step_id: lastOf(run.steps).id };
  const step = run.steps.findLast(({ exception }) => exception);
  return step?.exception ? { ...step.exception, step_id: step.id } : null;
}

function workUnitsOf({ id, work, rounds }: RunStep): RunWorkUnitResource[] {
  if (!work) return [];
  const result = rounds.findLast((round) => round.result)?.result;
  return [
    {
      id: work.id,
      name: work.name,
      step_id: id,
      verdict: result?.decision === 'resolve' ? result.verdict : null,
      confidence: result?.confidence ?? null,
      minimum_confidence: work.minimumConfidence,
      reviews: result?.reviews ?? 0,
    },
  ];
}

function presentStep(step: RunStep): WorkflowStepResource {
  return {
    step_id: step.id,
    name: step.name,
    kind: step.kind,
    outcome: step.outcome ?? null,
    exception: step.exception ?? null,
    started_at: isoTime(step.startedAt),
    deadline_at: isoTime(step.deadlineAt),
    ended_at: isoTime(step.endedAt),
    work_unit_id: step.work?.id ?? null,
    review_id: step.reviewId ?? null,
    rounds: step.rounds.map((round) => presentRound(round, step.work?.minimumConfidence ?? 0)),
  };
}

function presentRound({ result, ...round }: Round, minimumConfidence: number): WorkflowRoundResource {
  return {
    number: round.number,
    role: round.role,
    opened_at: isoTime(round.openedAt),
    answered_at: isoTime(round.answeredAt),
    agent_name_sha256: round.agent ?? null,
    answer: round.answer ?? null,
    refused_callbacks: round.refusals,
    last_refusal: round.lastRefusal ?? null,
    evaluation: result
      ? {
          decision: result.decision,
          verdict: result.verdict,
          confidence: result.confidence,
          minimum_confidence: minimumConfidence,
        }
      : null,
  };
}
