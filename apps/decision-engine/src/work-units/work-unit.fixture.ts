import { systemActor } from '@countersign/contracts';
import { DecisionModel } from '../model/index.js';
import { evaluate } from './rules.js';
import { evolve } from './work-unit.js';

export const STAMP = { projectId: 'project', streamId: 'unit', at: 1, actor: systemActor('test') };
export const READY = { field: 'result_ready', operator: '==', value: true };

/** With the guide's gate, unless `gate` changes it or is null. The agent p made it. */
export const work = (gate = {}) => ({
  name: 'draft',
  producer: 'p',
  producerCompetencies: ['writing'],
  runId: 'run',
  workflow: 'flow',
  stepId: 'thens[0]',
  createdBy: STAMP.actor,
  gate: gate && {
    minimumReviews: 2,
    minimumConfidence: 0.8,
    maximumReviews: 5,
    reviewerCompetencies: ['editorial'],
    until: READY,
    ...gate,
  },
});

/** "a+ b-" is a yes from a, then a no from b. */
export const answersOf = (text) =>
  (text.match(/\S+/g) ?? []).map(([agent, mark]) => ({ agent, answer: mark === '+' ? 'yes' : 'no' }));

export const after = (unit, events) => events.reduce((state, event) => evolve(state, event, STAMP), unit);

/** A unit after these answers in a new project, and what each round found. */
export function answered(text, gate = {}) {
  let unit = after(undefined, [{ type: 'work_unit.opened', work: work(gate) }]);
  const rounds = answersOf(text).map((answer) => {
    const findings = evaluate(unit, answer, DecisionModel.create(), 1);
    unit = after(unit, findings.events);
    return findings;
  });
  return { unit, rounds };
}
