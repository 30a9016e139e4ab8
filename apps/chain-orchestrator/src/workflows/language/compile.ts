import type { WorkflowInput } from '@countersign/contracts';
import type { Step, WorkflowDefinition } from './definition.js';
import { flatten } from './flow.js';
import { LIMITS } from './limits.js';
import { parse } from './parser.js';
import { Problems, type SourceError } from './problems.js';
import { PASSPHRASE_KEY } from './steps.js';
import { tokenize } from './tokens.js';
import { identifier, scalar } from './values.js';

export type CompileResult = { definition: WorkflowDefinition } | { errors: SourceError[] };

/** Checks a workflow's source. A fault of syntax is reported alone; faults of meaning, together. */
export function compileWorkflow(text: string): CompileResult {
  if (Buffer.byteLength(text) > LIMITS.sourceBytes) {
    return {
      errors: [{ line: 1, column: 1, message: `A workflow is at most ${LIMITS.sourceBytes / 1024} KiB.` }],
    };
  }
  // Editors do not count a byte-order mark as a column.
  const source = text.replace(/^\uFEFF/, '');
  const problems = new Problems();
  const definition = define(source, problems);
  return definition && problems.count === 0 ? { definition } : { errors: problems.locate(source) };
}

function define(source: string, problems: Problems): WorkflowDefinition | undefined {
  const tokens = tokenize(source, problems);
  const workflow = tokens && parse(tokens, problems);
  if (!workflow) return undefined;

  const name = identifier(scalar(workflow.name), "the workflow's name", problems);
  const version = Number(workflow.version.image.slice(1));
  if (version < 1 || version > LIMITS.version) {
    problems.add(workflow.version, `Expected a version from v1 to v${LIMITS.version}.`);
  }
  const steps = flatten(workflow.body, problems);
  const reviews = steps.reduce(
    (sum, step) => sum + ((step.kind === 'call' && step.gate?.maximumReviews) || 0),
    0,
  );
  if (reviews > LIMITS.totalReviews) {
    problems.add(
      workflow.name,
      `The calls' maximum_reviews add up to ${reviews}. Expected at most ${LIMITS.totalReviews}.`,
    );
  }
  if (name === undefined || !steps[0]) return undefined;
  return {
    name,
    version,
    inputs: inputsOf(steps),
    start: steps[0].id,
    steps: Object.fromEntries(steps.map((step) => [step.id, step])),
  };
}

function inputsOf(steps: Step[]): WorkflowInput[] {
  const calls = steps.filter((step) => step.kind === 'call');
  const urlKeys = new Set(
    calls.flatMap(({ urlKey, gate }) => (gate ? [urlKey, gate.reviewerUrlKey] : [urlKey])),
  );
  const urls = [...urlKeys].map((key): WorkflowInput => ({ key, kind: 'url' }));
  // A workflow that only asks people signs nothing.
  return calls.length > 0 ? [...urls, { key: PASSPHRASE_KEY, kind: 'passphrase' }] : [];
}
