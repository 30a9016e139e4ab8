import { decideRound, DecisionModel } from './index.js';
import { EXAMPLE } from './simulation.fixture.js';

/** "a+ b-" is a yes from a, then a no from b; p made the work. */
function decide(answers: string, requirements = {}) {
  const reviews = answers
    .split(' ')
    .map(([agent, mark]) => ({ agent: agent!, answer: mark === '+' ? ('yes' as const) : ('no' as const) }));
  return decideRound(DecisionModel.create().assess({ reviews, producer: 'p' }), {
    ...EXAMPLE,
    ...requirements,
  });
}

test.each([
  ['a+', {}, 'continue'],
  ['a+', { minimumConfidence: 0.5 }, 'continue'],
  ['a+ b+', {}, 'resolve'],
  ['a- b-', {}, 'resolve'],
  ['a+ b+', { maximumReviews: 2 }, 'resolve'],
  ['a+ b+', { minimumConfidence: 0.95 }, 'add_review'],
  ['a+ b-', {}, 'add_review'],
  ['a+ b- c+ d- e+', {}, 'halt'],
  ['a+ a+', { minimumConfidence: 0 }, 'continue'],
  ['a+ p+', { minimumConfidence: 0 }, 'continue'],
  ['a+ a+ a+ p+ a+', { minimumConfidence: 0 }, 'halt'],
  ['p+', { minimumReviews: 0, minimumConfidence: 0 }, 'continue'],
])('%s with %j: %s', (answers, requirements, decision) => {
  expect(decide(answers, requirements)).toBe(decision);
});
