import { nextMove, untilHolds } from '@countersign/contracts';
import fc from 'fast-check';
import { canHold, statesWith } from './satisfiability.js';
import { definitionOf, gated, workflow } from './sources.fixture.js';

test.each([
  ['result_ready == true', 'y', null, 'invite'],
  ['result_ready == true', 'yy', 'yes', 'yes'],
  ['result_ready == true', 'nn', 'no', 'no'],
  ['result_ready == true', 'ynyn-', null, 'halt'],
  ['result_ready == true', 'ynyyy', 'yes', 'yes'],
  ['result_ready == true or no_answers >= 1', 'yn', null, 'halt'],
  ['result_ready == true and reviews >= 3', 'yy-', 'yes', 'invite'],
  ['result_ready == true and reviews >= 3', 'yy---', 'yes', 'halt'],
  ['rounds >= 2', 'yy', null, 'halt'],
  ['verdict == "no" or verdict == "yes" and rounds > 3', 'nn', 'no', 'no'],
  ['(verdict == "no" or verdict == "yes") and rounds > 3', 'nn', 'no', 'invite'],
])('until %s, answers %s (- is a repeat) resolved as %s: %s', (condition, answers, resolved, move) => {
  const { gate } = definitionOf(workflow(gated(`until state ${condition}`))).steps['thens[0]'];
  const count = (answer) => answers.split(answer).length - 1;
  const progress = {
    resolved,
    confidence: resolved ? 0.9 : 0.6,
    rounds: answers.length,
    yesAnswers: count('y'),
    noAnswers: count('n'),
  };
  expect(nextMove(gate, progress)).toBe(move);
});

test('a condition is called impossible exactly when no state meets it', () => {
  const gate = { minimumReviews: 2, maximumReviews: 4, minimumConfidence: 0.5 };
  const states = [];
  for (let rounds = 1; rounds <= 4; rounds++)
    for (let reviews = 2; reviews <= rounds; reviews++)
      for (let yes = 0; yes <= reviews; yes++)
        for (const confidence of [0.5, 0.6, 0.75, 0.9])
          states.push({
            result_ready: true,
            verdict: 'yes',
            confidence,
            rounds,
            reviews,
            yes_answers: yes,
            no_answers: reviews - yes,
          });

  const operator = fc.constantFrom('==', '!=', '<', '<=', '>', '>=');
  const comparison = fc.oneof(
    {
      weight: 4,
      arbitrary: fc.record({
        field: fc.constantFrom('rounds', 'reviews', 'yes_answers', 'no_answers'),
        operator,
        value: fc.nat(5),
      }),
    },
    fc.record({ field: fc.constant('confidence'), operator, value: fc.constantFrom(0.25, 0.5, 0.75, 1) }),
    fc.record({
      field: fc.constant('verdict'),
      operator: fc.constantFrom('==', '!='),
      value: fc.constantFrom('yes', 'no'),
    }),
  );
  const some = (part) => fc.array(part, { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(fc.record({ all: some(fc.record({ any: some(comparison) })) }), (condition) => {
      expect(canHold(condition, statesWith('yes', gate))).toBe(
        states.some((state) => untilHolds(condition, state)),
      );
    }),
    { seed: 5, numRuns: 3000 },
  );
});
