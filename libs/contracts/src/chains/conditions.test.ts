import { ExactJson } from '../json/index.js';
import { conditionProblem, stepsThatApply } from './conditions.js';

test.each([
  ['payload.amount > 10000', '{"amount":10000}', false],
  ['payload.amount > 10000', '{"amount":10000.5}', true],
  ['payload.amount == 5', '{"amount":5}', true],
  ['payload.amount == 5', '{"amount":6}', false],
  ['payload.id == 9007199254740993', '{"id":9007199254740992}', false],
  ['has(payload.amount) && payload.amount > 10000', '{"amount":1e400}', true],
  ['has(payload.amount) && payload.amount > 10000', '{}', false],
  ['payload.lines.exists(line, line.price > 100)', '{"lines":[{"price":1}]}', false],
  ['!payload.to.endsWith("@example.com")', '{"to":"a@example.com"}', false],
  // None of these can be evaluated, so the step runs.
  ['payload.amount > 10000', '{}', true],
  ['payload.amount > 10000', '{"amount":"5"}', true],
  ['payload.amount > 10000', '{"amount":null}', true],
  ['payload.urgent', '{"urgent":0}', true],
])('%s on %s is %s', (condition, payload, applies) => {
  expect(conditionProblem(condition)).toBeUndefined();
  expect(stepsThatApply([{ number: 1, condition }], ExactJson.parse(payload))).toEqual(applies ? [1] : []);
});

test.each([
  ['amount > 1', 'payload.amount'],
  ['1 + 1', 'not true or false'],
  ['payload.a.matches("(a+)+$")', 'matches is not available'],
  ['payload.a.all(x, x.all(y, y > 0))', 'cannot be nested'],
  ['payload.a.all(x, x in payload.a)', 'only at their own item'],
])('%s is refused', (condition, why) => {
  expect(conditionProblem(condition)).toContain(why);
});
