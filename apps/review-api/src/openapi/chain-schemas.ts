import { RUN_STATUSES } from '@countersign/contracts';
import { approvedValue, authorized } from './review-schemas.js';
import { integer, json, list, noted, nullable, object, oneOf, ref, text, time, uuid } from './shapes.js';
import type { Properties } from './shapes.js';

/** How one step, or one seat of a quorum, was answered. */
export const verdict = nullable({
  review_id: uuid,
  decision: text,
  decided_by: text,
  decided_at: time,
  feedback: text,
});

export const transcript = noted(list(ref('TranscriptEntry')), 'Every answer, in order.');

export const CHAIN_SCHEMAS: Properties = {
  ChainRun: object(
    {
      object: oneOf('chain_run'),
      id: uuid,
      project_id: uuid,
      status: oneOf(...RUN_STATUSES),
      authorized,
      mode: oneOf('sequential'),
      rejection_policy: text,
      iteration_count: integer,
      step_1_review_id: noted(uuid, 'Wait on this review for the result of the whole run.'),
      ...nullable({
        template_id: uuid,
        name: text,
        approved_value: approvedValue,
        abort_reason: text,
        metadata: json,
        completed_at: time,
      }),
      created_by: text,
      created_at: time,
      steps: list(ref('ChainStep')),
      transcript,
    },
    {
      current_step_number: noted(integer, 'When read through a review: that review’s step.'),
      skipped: noted(integer, 'After an abort: how many steps were never decided.'),
    },
  ),
  ChainStep: object({
    id: text,
    chain_run_id: uuid,
    step_number: integer,
    status: oneOf('pending', 'active', 'approved', 'rejected', 'expired', 'skipped'),
    assignee_spec: json,
    rejection_policy: text,
    ...verdict,
    ...nullable({
      name: text,
      guidance: text,
      metadata: json,
      condition: text,
      quorum: object({ required: integer, seats: list(object({ assignee_spec: json, ...verdict })) }),
      depends_on: list(text),
      materialized_at: time,
      rejection_branch_to: integer,
      token_status: text,
    }),
  }),
  TranscriptEntry: object({
    step_id: text,
    step_number: integer,
    ...verdict,
    ...nullable({ assignee: {}, duration_seconds: integer }),
  }),
};
