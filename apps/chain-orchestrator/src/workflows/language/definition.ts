// A checked workflow. It is plain JSON with every default filled in, so a stored one never changes meaning.
import type { Priority, ReviewGate, WorkflowInput } from '@countersign/contracts';

export interface WorkflowDefinition {
  name: string;
  version: number;
  /** What a run's `input` must hold. */
  inputs: WorkflowInput[];
  /** The id of the first step. */
  start: string;
  /** Every step by id, branches included. Successors only lead forward, so a step runs at most once. */
  steps: Record<string, Step>;
}

export type Step = CallStep | AskStep;

/** How a step ended. `yes` is also the outcome of an ungated call, and of an approval. */
export type Outcome = 'yes' | 'no' | 'halt' | 'timeout' | 'failure';
export type EndStatus = 'completed' | 'rejected' | 'halted' | 'failed';
export type Successor = { step: string } | { end: EndStatus };

export interface StepBase {
  /** Such as `thens[0]` or `thens[0].on_halt[1]`. */
  id: string;
  name: string | null;
  /** The text of a JSON object. Parsing it would round its numbers, so splice it in as it is. */
  payloadJson: string;
  /** From the start of the step, over all its rounds. */
  deadlineMs: number | null;
  next: Record<Outcome, Successor>;
}

export interface CallStep extends StepBase {
  kind: 'call';
  /** The input key that holds the producer's URL. */
  urlKey: string;
  workUnitName: string | null;
  producerCompetencies: string[];
  /** Null when the step is ungated. */
  gate: Gate | null;
}

export interface Gate extends ReviewGate {
  /** The input key that holds the URL to which invitations go. */
  reviewerUrlKey: string;
}

/** Opens an ordinary review. Approved is `yes`, rejected `no`, expired `timeout`, and cancelled `failure`. */
export interface AskStep extends StepBase {
  kind: 'ask';
  title: string;
  template: string | null;
  assignee: string | null;
  priority: Priority;
  /** The id of the call for whose work unit the person's decision is the true outcome. */
  judges: string | null;
}
