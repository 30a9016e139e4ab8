import { WORK_UNIT_STATUSES, WORKFLOW_RUN_STATUSES, YES_OR_NO } from '@countersign/contracts';
import {
  flag,
  integer,
  list,
  noted,
  nullable,
  number,
  object,
  oneOf,
  orNull,
  text,
  time,
  uuid,
} from './shapes.js';
import type { Properties } from './shapes.js';

const yesOrNo = oneOf(...YES_OR_NO);
const exception: Properties = { code: text, message: text };
const judged: Properties = {
  decision: oneOf('resolve', 'continue', 'add_review', 'halt'),
  verdict: yesOrNo,
  confidence: number,
};
const result: Properties = {
  ...nullable({ verdict: noted(yesOrNo, 'Null unless the work has resolved.'), confidence: number }),
  reviews: noted(integer, 'The number of independent answers.'),
};
const backing: Properties = { outcomes: integer, accuracy: orNull(number) };
const trust: Properties = {
  trust: noted(number, 'Estimated accuracy, on work that is good half the time.'),
  doubt: noted(number, 'The standard deviation of that estimate.'),
  answers: integer,
};

const round = object({
  number: integer,
  role: oneOf('producer', 'reviewer'),
  opened_at: time,
  refused_callbacks: integer,
  ...nullable({
    answered_at: time,
    agent_name_sha256: text,
    answer: yesOrNo,
    last_refusal: object(exception),
    evaluation: object({ ...judged, minimum_confidence: number }),
  }),
});

const step = object({
  step_id: text,
  kind: oneOf('call', 'ask'),
  started_at: time,
  ...nullable({
    name: text,
    outcome: oneOf(...YES_OR_NO, 'halt', 'timeout', 'failure', 'cancelled'),
    exception: object(exception),
    deadline_at: time,
    ended_at: time,
    work_unit_id: uuid,
    review_id: uuid,
  }),
  rounds: list(round),
});

const run: Properties = {
  object: oneOf('workflow_run'),
  instance_uuid: uuid,
  project_uuid: uuid,
  workflow: text,
  version: integer,
  status: oneOf(...WORKFLOW_RUN_STATUSES),
  ...nullable({ exception: object({ ...exception, step_id: text }), current_step_id: text, ended_at: time }),
  created_by: text,
  created_at: time,
};

const agent: Properties = {
  object: oneOf('agent'),
  name: text,
  agent_name_sha256: text,
  competencies: list(text),
  created_at: time,
};

const workUnit: Properties = {
  object: oneOf('work_unit'),
  id: uuid,
  name: text,
  instance_uuid: uuid,
  workflow: text,
  step_id: text,
  status: oneOf(...WORK_UNIT_STATUSES),
  ...result,
  ...nullable({
    backing: object(backing),
    outcome: object({
      truth: yesOrNo,
      source: oneOf('api', 'spot_check', 'escalation'),
      calibrates: flag,
      review_id: orNull(uuid),
      at: time,
    }),
    spot_check: object({ review_id: uuid, open: flag }),
  }),
  created_at: time,
};

const evaluation = object({
  round: integer,
  at: time,
  ...judged,
  log_odds: number,
  prior_yes: number,
  answers: list(
    object({
      agent_name_sha256: text,
      answer: yesOrNo,
      excluded: orNull(oneOf('repeat', 'producer')),
      trust: number,
      independence: number,
      weight: number,
    }),
  ),
  backing: object(backing),
  model_version: integer,
  fold_position: integer,
});

export const WORKFLOW_SCHEMAS: Properties = {
  Workflow: object(
    {
      object: oneOf('workflow'),
      id: uuid,
      name: text,
      version: integer,
      inputs: list(object({ key: text, kind: oneOf('url', 'passphrase') })),
      templates: list(text),
      created_at: time,
    },
    { source: noted(text, 'Only when one workflow is read.') },
  ),
  WorkflowRunSummary: object(run),
  WorkflowRun: object({
    ...run,
    work_units: list(
      object({ id: uuid, name: text, step_id: text, ...result, minimum_confidence: orNull(number) }),
    ),
    steps: list(step),
  }),
  WorkflowCallbackReceipt: object({
    object: oneOf('workflow_callback'),
    instance_uuid: uuid,
    round: integer,
    repeated: noted(flag, 'This answer had already been taken.'),
  }),
  Agent: object(agent),
  RankedAgent: object({ ...agent, ...trust }),
  AgentDetail: object({
    ...agent,
    records: list(
      object({ competency: orNull(text), ...trust, produced: object({ units: integer, yes_rate: number }) }),
    ),
  }),
  WorkUnitSummary: object(workUnit),
  WorkUnit: object({
    ...workUnit,
    producer_name_sha256: orNull(text),
    producer_competency_names: list(text),
    requirements: orNull(
      object({
        minimum_reviews: integer,
        minimum_confidence: number,
        maximum_reviews: integer,
        reviewer_competency_names: list(text),
      }),
    ),
    evaluations: list(evaluation),
  }),
  Calibration: object({
    object: oneOf('calibration'),
    competency: orNull(text),
    outcomes: integer,
    bins: list(object({ from: number, to: number, mean_confidence: orNull(number), ...backing })),
  }),
  SpotChecks: object({
    object: oneOf('spot_checks'),
    rate: number,
    max_open: integer,
    current_rate: noted(number, 'The chance that the next resolved unit is checked.'),
    open: list(object({ work_unit_id: uuid, review_id: uuid })),
  }),
};
