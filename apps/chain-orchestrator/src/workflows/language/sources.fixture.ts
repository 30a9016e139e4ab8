import { readFileSync } from 'node:fs';
import { compileWorkflow } from './index.js';

export const readProjectFile = (path) =>
  readFileSync(new URL(`../../../../../${path}`, import.meta.url), 'utf8');
export const example = (name) => readProjectFile(`examples/workflows/${name}.workflow`);

/** The body starts on line 2. */
export const workflow = (body) => `new workflow "w" v1\n${body}`;
export const call = (unit, clauses = '') => `then call "webhook_call" work_unit (${unit}) ${clauses}`;
export const gated = (clauses) =>
  call('minimum_reviews=2, maximum_reviews=5, minimum_confidence=0.8', clauses);

export function definitionOf(source) {
  const result = compileWorkflow(source);
  if ('errors' in result) throw new Error(JSON.stringify(result.errors));
  return result.definition;
}
