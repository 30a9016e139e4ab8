import type { DeliveryTopic } from '../deliveries/delivery.js';
import type { Actor, ContentRef, SecretRef } from '../log/recorded.js';
import type { Priority } from '../reviews/review-terms.js';
import type { AgentAnswer } from './agent.js';
import type { ReviewGate, YesOrNo } from './gate.js';
import type { RoundDecision, Work } from './work-unit-events.js';

export interface WorkflowInput {
  key: string;
  kind: 'url' | 'passphrase';
}

/** One version of a workflow. It never changes. */
export interface WorkflowVersion {
  name: string;
  version: number;
  /** A JSON string. */
  source: ContentRef;
  /** The compiled source. Runs follow this, so a later compiler cannot change what a version means. */
  definition: ContentRef;
  /** Each step's static payload, unless it is empty. */
  payloads: Record<string, ContentRef>;
  inputs: WorkflowInput[];
  /** The templates that its steps ask with. */
  templates: string[];
}

export type WorkflowEvent = { type: 'workflow.registered'; workflow: WorkflowVersion };

export const WORKFLOW_RUN_STATUSES = [
  'running',
  'completed',
  'rejected',
  'halted',
  'failed',
  'cancelled',
] as const;
export type WorkflowRunStatus = (typeof WORKFLOW_RUN_STATUSES)[number];

export type WorkflowStepOutcome = YesOrNo | 'halt' | 'timeout' | 'failure' | 'cancelled';

/** In our own words, never a caller's. */
export interface WorkflowException {
  code: string;
  message: string;
}

/** A run's input, sealed. */
export interface SealedRunInput {
  /** A `Destination` for each URL key. */
  targets: Record<string, SecretRef>;
  /** The passphrase's fingerprint. A workflow with no call has none. */
  signingKey?: SecretRef;
  /** Keyed digests. */
  idempotency?: { key: string; body: string };
}

export interface WorkflowCall {
  /** Counts the run's calls from 1. Each takes one answer. */
  round: number;
  workflow: string;
  stepId: string;
  target: SecretRef;
  signingKey: SecretRef;
  payload?: ContentRef;
  /** Absent from the call to the producer. */
  invitation?: Pick<Work, 'name' | 'producer' | 'producerCompetencies'> & {
    workUnitId: string;
    gate: ReviewGate;
    answeredBy: string[];
  };
}

/** The topic of a call's delivery. */
export interface WorkflowCallTopic extends DeliveryTopic {
  runId: string;
  round: number;
}

export interface WorkflowQuestion {
  reviewId: string;
  createdBy: Actor;
  workflow: string;
  stepId: string;
  title: string;
  priority: Priority;
  template?: string;
  assignee?: string;
  payload?: ContentRef;
  deadlineAt?: number;
  /** The work that it judges, or else the run's latest. */
  work?: { id: string; name: string };
}

export interface RoundResult {
  decision: RoundDecision;
  verdict: YesOrNo;
  confidence: number;
  /** The independent answers so far. */
  reviews: number;
}

export type WorkflowRunEvent =
  | {
      type: 'workflow_run.started';
      workflow: { id: string; name: string; version: number };
      input: SealedRunInput;
    }
  | {
      type: 'workflow_run.step_started';
      stepId: string;
      name: string | null;
      kind: 'call' | 'ask';
      deadlineAt?: number;
    }
  | { type: 'workflow_run.called'; call: WorkflowCall }
  | { type: 'workflow_run.callback_refused'; exception: WorkflowException }
  | { type: 'workflow_run.work_produced'; workUnitId: string; work: Work }
  | ({ type: 'workflow_run.answered'; workUnitId: string } & AgentAnswer)
  | { type: 'workflow_run.evaluated'; result: RoundResult }
  | { type: 'workflow_run.person_asked'; question: WorkflowQuestion }
  | { type: 'workflow_run.work_judged'; workUnitId: string; truth: YesOrNo; reviewId: string }
  | {
      type: 'workflow_run.step_ended';
      outcome: WorkflowStepOutcome;
      exception?: WorkflowException;
      workUnitId?: string;
      reviewId?: string;
    }
  | { type: 'workflow_run.ended'; status: Exclude<WorkflowRunStatus, 'running'> };

/** The review that a step asked for could not be opened. The stream has the id that the review would have had. */
export type QuestionEvent = { type: 'question.refused'; runId: string; exception: WorkflowException };

/** A round's token is an HMAC, under the key derived for this purpose, so it is stored nowhere in the clear. */
export const ROUND_TOKEN_PURPOSE = 'workflow round tokens';

export function roundToken(sign: (text: string) => string, runId: string, round: number): string {
  return `${round}.${sign(`${runId}/${round}`)}`;
}
