// What the parser gives: the shape of the source, with nothing yet checked. `at` is where errors point.
import type { Text } from './problems.js';

export interface WorkflowNode {
  name: Text;
  version: Text;
  body: StatementNode[];
}

export type StatementNode =
  StepNode | { kind: 'end'; at: Text; status: Text } | { kind: 'continue'; at: Text };

export interface StepNode {
  kind: 'call' | 'ask';
  at: Text;
  /** The text after the keyword: what to call, or what to ask. */
  subject: Text;
  settings: EntryNode[];
  clauses: ClauseNode[];
}

export type ClauseNode = { at: Text } & (
  | { kind: 'as'; name: Text }
  | { kind: 'work_unit'; settings: EntryNode[] }
  | { kind: 'payload'; value: ValueNode }
  | { kind: 'until'; condition: ConditionNode }
  | { kind: 'deadline'; amount: Text; unit: Text }
  | { kind: 'on'; outcome: Text; body: StatementNode[]; close: Text }
);

export type Clause<Kind extends ClauseNode['kind']> = Extract<ClauseNode, { kind: Kind }>;

export interface EntryNode {
  key: Text;
  value: ValueNode;
}

export type ValueNode = { at: Text } & (
  { kind: 'scalar' } | { kind: 'list'; items: ValueNode[] } | { kind: 'object'; entries: EntryNode[] }
);

export interface ComparisonNode {
  kind: 'comparison';
  field: Text;
  operator: Text;
  value: Text;
}

export type ConditionNode = ComparisonNode | { kind: 'all' | 'any'; parts: ConditionNode[] };
