import {
  CreateTemplateDto,
  FIELD_TYPES,
  IRREVERSIBILITIES,
  OUTCOMES,
  PolicyDto,
  PRIORITIES,
  REVIEW_STATUSES,
  RUN_STATUSES,
  RungDto,
  TIMEOUT_ACTIONS,
} from '@countersign/contracts';
import type { Schema } from '@countersign/contracts';
import { schemaOf } from './request-schemas.js';
import {
  flag,
  integer,
  json,
  list,
  noted,
  nullable,
  number,
  object,
  oneOf,
  orNull,
  ref,
  text,
  time,
  uuid,
} from './shapes.js';
import type { Properties } from './shapes.js';

export const decision = oneOf(...OUTCOMES);
export const priority = oneOf(...PRIORITIES);
export const closedReason = oneOf('timeout', 'cancelled', 'superseded');
export const authorized = noted(flag, 'True only when the whole request is approved and final.');
export const approvedValue = noted(json, 'The payload with the reviewer’s edits merged in.');
export const editedPayload = noted(json, 'Only the fields whose value changed.');

const Review = object(
  {
    object: oneOf('review'),
    id: uuid,
    project_id: uuid,
    status: oneOf(...REVIEW_STATUSES),
    authorized,
    ...nullable({
      decision,
      payload: noted(json, 'The current version, exactly as sent. Null once erased.'),
      suggested_value: noted(json, 'The first version.'),
      approved_value: approvedValue,
      approved_digest: noted(text, '`sha256:` and the digest of the approved value’s canonical form.'),
      edited_payload: editedPayload,
      feedback: text,
      prompt_edit: text,
      rejection_reasons: list(text),
      decided_by: text,
      decided_by_verified: noted(flag, 'False when an API key only claimed to act for `decided_by`.'),
      decided_by_actor: json,
      decided_at: time,
      closed_reason: closedReason,
      superseded_by: uuid,
      template_id: uuid,
      template_slug: text,
      template: noted(json, 'A summary of the template on reads; null on writes.'),
      title: text,
      summary: text,
      callback_url: text,
      confidence: number,
      irreversibility: oneOf(...IRREVERSIBILITIES),
      assignee: text,
      assignment_ladder: list(schemaOf(RungDto)),
      claimed_by: text,
      metadata: json,
      timeout_action: oneOf(...TIMEOUT_ACTIONS),
      timeout_seconds: integer,
      expires_at: time,
      idempotency_key: text,
      subject_key: text,
      trace_url: text,
      max_iterations: integer,
      action_value: text,
      action_label: text,
      last_action_id: text,
      last_action_kind: text,
      last_action_at: time,
      last_action_by: text,
      chain_run_id: uuid,
      chain_step_id: text,
      chain_step_number: integer,
      chain_total_steps: integer,
      chain_status: oneOf(...RUN_STATUSES),
      use_by: time,
      redeemed_at: time,
    }),
    was_edited: flag,
    template_fields: list(ref('Field')),
    current_version: integer,
    iteration_count: integer,
    priority,
    actions: list(text),
    oversight: oneOf('blocking', 'monitoring'),
    policy_snapshot: ref('PolicySnapshot'),
    erased: flag,
    created_by: text,
    created_at: time,
    updated_at: time,
  },
  {
    details: noted(json, 'The request’s other members, for a review made in the callback.v1 dialect.'),
    origin: noted(json, 'Set when a workflow run or the decision engine asked.'),
    available_actions: noted(list(json), 'For people.'),
    pending_decision: noted(orNull(json), 'For people: an answer inside its undo window.'),
  },
);

/** What a callback.v1 body and polling in that dialect share. */
export const callbackV1: Properties = {
  api_version: oneOf('v1'),
  schema_version: oneOf('review.v1'),
  callback_version: oneOf('callback.v1'),
  review_id: uuid,
  project_key: text,
  ...nullable({
    external_id: text,
    agent_key: text,
    workflow_key: text,
    outcome: oneOf('approved', 'rejected'),
    decided_at: time,
    delivered_at: time,
  }),
  metadata: json,
  review: noted(json, 'The request as it was submitted, with its `policy_snapshot`.'),
  original_values: json,
  final_values: noted(json, 'Empty unless approved.'),
  output: noted(json, 'The same as `final_values`.'),
  changes: noted(list(json), 'An RFC 6902 patch from `original_values` to `final_values`.'),
  rejection_reasons: list(text),
  note: text,
};

const counts: Schema = { type: 'object', additionalProperties: integer };
const breakdown: Properties = {
  by_status: counts,
  by_decision: counts,
  approval_rate: noted(number, 'Percent of approvals and rejections.'),
  edit_rate: noted(number, 'Percent of approvals.'),
  avg_review_time_ms: orNull(integer),
};

const v1Status = oneOf('pending', 'decided', 'expired');

export const REVIEW_SCHEMAS: Properties = {
  Review,
  ReviewVersion: object({
    id: text,
    review_id: uuid,
    version: integer,
    ...nullable({ payload: json, feedback: noted(text, 'What asked for the next version.') }),
    created_at: time,
  }),
  Feedback: object(
    {
      object: oneOf('feedback'),
      review_id: uuid,
      decision,
      authorized,
      was_edited: flag,
      decided_at: time,
      ...nullable({ template: text, template_slug: text, original_payload: json }),
    },
    {
      suggested_value: json,
      approved_value: approvedValue,
      edited_payload: editedPayload,
      feedback: text,
      rejection_reasons: list(text),
      prompt_edit: text,
      chain_run_id: uuid,
    },
  ),
  Field: object(
    { name: text, label: text, type: oneOf(...FIELD_TYPES), editable: flag, readonly: flag, required: flag },
    { options: list({}) },
  ),
  PolicySnapshot: object(
    {
      version: oneOf('policy.v1'),
      source: oneOf('workflow_gate', 'project_default'),
      review_gate_revision: integer,
    },
    schemaOf(PolicyDto).properties,
  ),
  Template: object({
    object: oneOf('template'),
    id: uuid,
    project_id: uuid,
    ...schemaOf(CreateTemplateDto).properties,
    fields: list(ref('Field')),
    revision: integer,
    policy_revision: integer,
    created_at: time,
    updated_at: time,
  }),
  Stats: object({
    object: oneOf('stats'),
    total: integer,
    ...breakdown,
    by_template: list(object({ template_slug: text, count: integer })),
    reviews_per_day: list(object({ date: { ...text, format: 'date' }, count: integer })),
  }),
  TemplateStats: object({
    object: oneOf('template_stats'),
    template_id: uuid,
    total_reviews: integer,
    ...breakdown,
  }),
  V1Receipt: object({ review_id: uuid, status: v1Status }),
  V1Review: object({ status: v1Status, authorized, ...callbackV1 }),
};
