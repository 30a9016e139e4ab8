import type { Schema, WebhookEvent } from '@countersign/contracts';
import { transcript, verdict } from './chain-schemas.js';
import {
  approvedValue,
  authorized,
  callbackV1,
  closedReason,
  decision,
  editedPayload,
  priority,
} from './review-schemas.js';
import {
  flag,
  integer,
  json,
  list,
  noted,
  nullable,
  object,
  oneOf,
  orNull,
  text,
  time,
  uuid,
} from './shapes.js';
import type { Properties } from './shapes.js';

type Body = [summary: string, always: Properties, sometimes?: Properties];

const created: Properties = { template_slug: orNull(text), priority, created_at: time };
const assignees = nullable({ previous_assignee: text, new_assignee: text });
const returned: Properties = { recipient_label: orNull(text), reverted_at: time };
const ended: Properties = { status: text, authorized, initial_review_id: uuid };
const rejection = nullable({ rejecting_review_id: uuid, rejection_feedback: text });

const BODIES: Record<WebhookEvent, Body> = {
  'review.decided': [
    'A review was approved or rejected',
    {
      decision,
      authorized,
      decided_at: time,
      decided_by: text,
      decided_by_verified: flag,
      was_edited: flag,
      iteration_count: integer,
    },
    {
      suggested_value: json,
      approved_value: approvedValue,
      approved_digest: text,
      edited_payload: editedPayload,
      feedback: text,
      prompt_edit: text,
      rejection_reasons: list(text),
      reviewer: text,
      action_value: text,
      action_label: text,
      auto_approved: flag,
    },
  ],
  'review.retried': [
    'The reviewer asked for changes',
    { action: oneOf('retry'), version: integer },
    { feedback: text, prompt_edit: text },
  ],
  'review.expired': [
    'A review closed without a decision',
    { authorized, closed_reason: closedReason, timeout_action: orNull(text), expired_at: time },
    { superseded_by: uuid },
  ],
  'review.vetoed': ['A monitored action was vetoed', { vetoed_at: time, vetoed_by: text }, { note: text }],
  'review.confirmed': [
    'A monitored action was confirmed',
    { confirmed_at: time, decided_by: text, lapsed: noted(flag, 'Nobody objected in time.') },
  ],
  'review.created': ['A review was submitted', created],
  'review.monitoring_created': ['An action was submitted for monitoring', created],
  'review.resubmitted': ['The agent sent a new version', { version: integer, resubmitted_at: time }],
  'review.action_taken': [
    'The reviewer took an action',
    {
      event: text,
      review_version: integer,
      previous_version: integer,
      action: json,
      actor: json,
      ...nullable({ feedback: text, edited_payload: editedPayload }),
      trigger_path: text,
      timestamp: time,
    },
  ],
  'review.assigned': ['A review was handed to someone else', { ...assignees, assigned_at: time }],
  'assignment.escalated': [
    'A review moved up its ladder',
    { ...assignees, ladder_index: integer, escalated_at: time },
  ],
  'review.sent_back': ['An outside signer declined', returned, { decline_reason: text }],
  'review.questions_raised': ['An outside signer asked a question', { ...returned, question_text: text }],
  'review.veto_delivery_failed': ['A veto did not reach its agent', { delivery_id: uuid, failed_at: time }],
  'chain.step_decided': [
    'One step was decided; the run is not yet authorized',
    {
      step_index: integer,
      step_id: text,
      ...verdict,
      authorized,
      ...nullable({ edited_payload: editedPayload, approved_value: json, action: json }),
    },
  ],
  'chain.next_step_ready': [
    'The next step opened',
    {
      step_number: integer,
      step_id: text,
      previous_step_id: noted(orNull(uuid), 'The previous step’s review.'),
      next_review_id: uuid,
      review_ids: list(uuid),
      assignee: json,
      created_at: time,
    },
    { step_name: text },
  ],
  'chain.step_rejected': [
    'A step was rejected, and its policy applied',
    { step_index: integer, applied_policy: text, next_step_index: orNull(integer), ...rejection },
  ],
  'chain.step_halted': ['A step could not go on', { review_id: uuid, reason: text }, { code: text }],
  'chain.completed': [
    'The whole run was approved',
    {
      ...ended,
      final_review_id: uuid,
      final_decision: oneOf('approved'),
      decided_by: text,
      decided_at: time,
      ...nullable({
        approved_value: approvedValue,
        approved_digest: text,
        edited_payload: editedPayload,
        metadata: json,
      }),
      was_edited: flag,
      iteration_count: integer,
      rejection_policy: text,
      completed_at: time,
      transcript,
    },
  ],
  'chain.rejected': [
    'The run was rejected',
    {
      ...ended,
      rejected_at: time,
      rejection_policy: text,
      rejecting_step_id: text,
      rejecting_step_number: integer,
      ...rejection,
      transcript,
    },
  ],
  'chain.aborted': [
    'The run ended without a result',
    { ...ended, anchor_review_id: uuid, aborted_by: text, reason: text, skipped_step_count: integer },
  ],
};

const RESENT: Properties = { replay_of: noted(uuid, 'On a resend: the delivery that it repeats.') };

const SIGNED = {
  'webhook-id': 'The delivery’s id, the same on every attempt.',
  'webhook-timestamp': 'Unix seconds.',
  'webhook-signature': 'A space-separated list. Standard Webhooks libraries verify it.',
  'x-webhook-signature': '`sha256=` and the hex HMAC of the body.',
  'x-webhook-signature-v2': '`t=<timestamp>,v1=<hex HMAC of timestamp.body>`.',
};

const SIGNED_V1 = {
  'x-hic-event-id': 'The delivery’s id, the same on every attempt.',
  'x-hic-timestamp': 'Unix seconds.',
  'x-hic-signature':
    'Made with the creating key’s `callback_signing_secret`. All three are also sent as `x-loopr-`.',
};

const SIGNED_BY_RUN = {
  'webhook-id': SIGNED['webhook-id'],
  'x-autopoetic-timestamp': 'Unix seconds.',
  'x-autopoetic-signature':
    'The hex HMAC of the timestamp, a newline and the body, keyed with SHA-256(passphrase).',
};

export interface Webhook {
  name: string;
  summary: string;
  headers: Record<string, string>;
  body: Schema;
}

export const WEBHOOKS: Webhook[] = [
  ...Object.entries(BODIES).map(([name, [summary, always, sometimes]]) => {
    const inRun = { chain_run_id: uuid };
    const [about, context] = name.startsWith('chain.') ? [inRun, {}] : [{ review_id: uuid }, inRun];
    const body = object({ type: oneOf(name), ...about, ...always }, { ...context, ...sometimes, ...RESENT });
    return { name, summary, headers: SIGNED, body };
  }),
  {
    name: 'review.iteration',
    summary: 'The reviewer asked for changes with one of the template’s own actions',
    headers: SIGNED,
    body: object(
      {
        type: noted(text, 'The action’s `webhook_event`, or `review.iteration_<action id>`.'),
        event: text,
        review_id: uuid,
        action_id: text,
        version: integer,
        feedback: orNull(text),
        actor: json,
        timestamp: time,
      },
      { prompt_edit: text, chain_run_id: uuid, ...RESENT },
    ),
  },
  {
    name: 'callback.v1',
    summary: 'A review made at /v1/reviews was decided, or expired',
    headers: SIGNED_V1,
    body: object({ event_id: uuid, type: oneOf('review.resolved', 'review.expired'), ...callbackV1 }, RESENT),
  },
  {
    name: 'webhook.test',
    summary: 'An administrator tested a subscription',
    headers: SIGNED,
    body: object({ type: oneOf('webhook.test'), subscription_id: uuid, sent_at: time }, RESENT),
  },
  {
    name: 'workflow.call',
    summary: 'A workflow run asks for work, or for a review of it. Answer at `callback_url`',
    headers: SIGNED_BY_RUN,
    body: object(
      {
        instance_uuid: uuid,
        project_uuid: uuid,
        template_name: noted(text, 'The workflow’s name.'),
        step_id: text,
        callback_url: noted(text, 'For this round only.'),
        payload: noted(json, 'The step’s own fields. An invitation adds the work’s name and requirements.'),
      },
      RESENT,
    ),
  },
];
