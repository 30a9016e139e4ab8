import { Environment } from '@marcbachmann/cel-js';
import type { ExactJson } from '../json/exact-json.js';
import type { PlannedStep } from './chain-events.js';

// Agents write conditions, so each must run in time proportional to the payload: no patterns, no loop in a loop.
const LOOPS = ['exists', 'all'];
const FUNCTIONS = [
  ...LOOPS,
  'has',
  'size',
  'contains',
  'startsWith',
  'endsWith',
  'lowerAscii',
  'int',
  'double',
  'string',
  'timestamp',
  'duration',
];

let shared: Environment | undefined;

function environment(): Environment {
  return (shared ??= new Environment({ limits: { maxAstNodes: 200, maxDepth: 30 } }).registerVariable(
    'payload',
    'map',
  ));
}

/** Why this cannot be a step's condition, if it cannot. */
export function conditionProblem(source: string): string | undefined {
  const { valid, type, error } = environment().check(source);
  if (!valid) return `${error?.message.split('\n')[0]}. Write it on payload, as in payload.amount > 10000`;
  if (type !== 'bool' && type !== 'dyn') return `it gives a ${type}, not true or false`;
  return costProblem(environment().parse(source).ast, false);
}

function costProblem(node: unknown, inLoop: boolean): string | undefined {
  const first = (nodes: unknown[], looping: boolean): string | undefined =>
    nodes.map((inner) => costProblem(inner, looping)).find(Boolean);
  if (Array.isArray(node)) return first(node, inLoop);
  const { op, args } = (node ?? {}) as { op?: string; args?: unknown };
  if (op === undefined || op === 'value') return undefined;
  if (op === 'id')
    return inLoop && args === 'payload' ? 'exists and all may look only at their own item' : undefined;
  if (op !== 'call' && op !== 'rcall') return costProblem(args, inLoop);
  const [name, ...operands] = args as [string, ...unknown[]];
  if (!FUNCTIONS.includes(name)) return `${name} is not available. Use ${FUNCTIONS.join(', ')}`;
  if (!LOOPS.includes(name)) return first(operands, inLoop);
  return inLoop
    ? 'exists and all cannot be nested'
    : (costProblem(operands[0], false) ?? costProblem(operands[1], true));
}

/** The numbers of the steps that this value needs. A condition that cannot be evaluated runs its step. */
export function stepsThatApply(steps: PlannedStep[], value: ExactJson | undefined): number[] {
  let payload: unknown;
  const applies = ({ condition }: PlannedStep): boolean => {
    if (condition === undefined || !value) return true;
    try {
      return environment().evaluate(condition, { payload: (payload ??= toCel(value)) }) !== false;
    } catch {
      return true;
    }
  };
  return steps.filter(applies).map(({ number }) => number);
}

function toCel(json: ExactJson): unknown {
  if (json.kind === 'object') return new Map([...json.members].map(([key, member]) => [key, toCel(member)]));
  if (json.kind === 'array') return json.items.map(toCel);
  const tooBigForDouble = /^-?\d{16,19}$/.test(json.text) && !Number.isSafeInteger(json.approximate);
  return tooBigForDouble ? BigInt(json.text) : json.approximate;
}
