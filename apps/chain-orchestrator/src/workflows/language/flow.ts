// Flattens nested branches into one table in which each step names its successor for every outcome.
import type { EndStatus, Outcome, Step, Successor } from './definition.js';
import { LIMITS } from './limits.js';
import { choose, type Problems, show } from './problems.js';
import { canHold, statesWith } from './satisfiability.js';
import { clausesOf, readStep, type StepBody } from './steps.js';
import type { StatementNode, StepNode } from './syntax.js';

type Setback = Exclude<Outcome, 'yes'>;

const SETBACKS: Setback[] = ['no', 'halt', 'timeout', 'failure'];
const END_STATUSES: EndStatus[] = ['completed', 'rejected', 'halted', 'failed'];
const COMPLETED: Successor = { end: 'completed' };

interface Block {
  /** Its steps' ids are this, then `[0]`, `[1]` and so on. */
  path: string;
  /** Where `then continue` leads; null outside any branch. */
  resume: Successor | null;
  /** The id of the call whose `no` or halt led here. */
  escalated: string | null;
}

/** The steps in source order. The first is where a run starts. */
export function flatten(body: StatementNode[], problems: Problems): Step[] {
  const excess = stepsIn(body)[LIMITS.steps];
  if (excess) {
    problems.add(excess.at, `A workflow has at most ${LIMITS.steps} steps.`);
    return [];
  }
  const [first] = body;
  if (first && !isStep(first))
    problems.add(first.at, 'Expected a workflow to start with `then call` or `then ask`.');
  const flow = new Flow(problems);
  flow.addBlock(body, { path: 'thens', resume: null, escalated: null });
  return flow.steps;
}

class Flow {
  readonly steps: Step[] = [];
  private readonly names = new Set<string>();

  constructor(private readonly problems: Problems) {}

  /** Returns the way into the block. */
  addBlock(body: StatementNode[], block: Block): Successor {
    const ending = body.findIndex((statement) => !isStep(statement));
    const unreachable = ending >= 0 ? body[ending + 1] : undefined;
    if (unreachable) {
      this.problems.add(
        unreachable.at,
        `This can never run, since it follows \`then ${body[ending]?.kind}\`.`,
      );
    }

    const entrances = body.map((statement, at) => this.entrance(statement, `${block.path}[${at}]`, block));
    let { escalated } = block;
    body.forEach((statement, at) => {
      if (!isStep(statement)) return;
      const step = this.addStep(statement, `${block.path}[${at}]`, entrances[at + 1] ?? COMPLETED, escalated);
      // Once other work has been reviewed, it is no longer plain which work a question is about.
      if (step?.kind === 'call' && step.gate) escalated = null;
    });
    return entrances[0] ?? COMPLETED;
  }

  private entrance(statement: StatementNode, id: string, { resume }: Block): Successor {
    if (isStep(statement)) return { step: id };
    if (statement.kind === 'end') {
      return { end: choose(statement.status, END_STATUSES, 'ending', this.problems) ?? 'failed' };
    }
    if (!resume)
      this.problems.add(statement.at, '`then continue` belongs at the end of a branch. Remove it here.');
    return resume ?? COMPLETED;
  }

  private addStep(
    node: StepNode,
    id: string,
    onward: Successor,
    escalated: string | null,
  ): StepBody | undefined {
    const body = readStep(node, escalated, this.problems);
    const next: Step['next'] = {
      yes: onward,
      no: { end: 'rejected' },
      halt: { end: 'halted' },
      // Nothing broke when a person does not answer: the question is still undecided.
      timeout: { end: node.kind === 'ask' ? 'halted' : 'failed' },
      failure: { end: 'failed' },
    };
    if (body) this.steps.push({ id, ...body, next });
    if (body?.name) this.claimName(body.name, node);

    const authored = new Set<Setback>();
    for (const branch of clausesOf(node, 'on')) {
      const outcome = choose(branch.outcome, SETBACKS, 'outcome', this.problems);
      if (!outcome) continue;
      const fault = authored.has(outcome)
        ? 'the step already has one'
        : body && whyNever(outcome, body, node);
      if (fault) this.problems.add(branch.at, `This \`on ${outcome}\` branch can never run: ${fault}.`);
      authored.add(outcome);

      // Falling out of a branch by accident would carry rejected work on to the next step.
      if (branch.body.every(isStep)) {
        this.problems.add(
          branch.close,
          'Expected the branch to say how it ends: `then continue`, or `then end` and a status such as `rejected`.',
        );
      }
      next[outcome] = this.addBlock(branch.body, {
        path: `${id}.on_${outcome}`,
        resume: onward,
        escalated: escalatedBy(outcome, node, id, escalated),
      });
    }
    return body;
  }

  private claimName(name: string, node: StepNode): void {
    const at = clausesOf(node, 'as')[0]?.name ?? node.at;
    if (this.names.has(name))
      this.problems.add(at, `Another step is named ${show(name)}. Expected a name of its own.`);
    this.names.add(name);
  }
}

/** The call that a question inside this branch is about. */
function escalatedBy(outcome: Setback, node: StepNode, id: string, inherited: string | null): string | null {
  const judged = outcome === 'no' || outcome === 'halt';
  if (node.kind === 'call') return judged ? id : null;
  // A question that nobody answered passes to the next person.
  return judged ? null : inherited;
}

function whyNever(outcome: Setback, step: StepBody, node: StepNode): string | undefined {
  if (outcome === 'failure') return undefined;
  if (outcome === 'timeout')
    return clausesOf(node, 'deadline').length > 0 ? undefined : 'the step has no `deadline`';
  if (step.kind === 'ask')
    return outcome === 'halt' ? 'an ask does not halt. Use `on timeout` for no answer' : undefined;
  if (!step.gate) return 'with minimum_reviews=0 nobody reviews the work';
  if (outcome === 'no' && !canHold(step.gate.until, statesWith('no', step.gate))) {
    return 'the `until` condition never holds for work resolved as no';
  }
  return undefined;
}

function isStep(statement: StatementNode): statement is StepNode {
  return statement.kind === 'call' || statement.kind === 'ask';
}

function stepsIn(body: StatementNode[]): StepNode[] {
  return body
    .filter(isStep)
    .flatMap((step) => [step, ...clausesOf(step, 'on').flatMap((branch) => stepsIn(branch.body))]);
}
