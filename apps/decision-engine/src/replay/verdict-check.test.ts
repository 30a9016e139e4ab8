import { teach } from '../learning/teach.js';
import { DecisionModel } from '../model/index.js';
import { evaluate, reportOutcome } from '../work-units/rules.js';
import { after, answersOf, STAMP, work } from '../work-units/work-unit.fixture.js';
import { VerdictCheck } from './verdict-check.js';

/** Three units, each with an outcome, as the service would log them. */
function history() {
  const [log, model] = [[], DecisionModel.create()];
  const write = (streamId, events) =>
    events.forEach((event) => log.push({ ...STAMP, streamId, position: log.length + 1, event }));
  write('model', [{ type: 'model.started' }]);
  for (const [index, answers] of ['a+ a+ b+', 'a- b-', 'a+ b+'].entries()) {
    const id = `unit-${index}`;
    const opened = [{ type: 'work_unit.opened', work: work({ minimumConfidence: 0.6 }) }];
    let unit = { ...after(undefined, opened), id };
    const commit = ({ events, lessons }) => {
      unit = after(unit, events);
      write(id, events);
      write('model', lessons);
      lessons.forEach((lesson) => teach(model, lesson));
    };
    write(id, opened);
    for (const answer of answersOf(answers)) {
      write('run', [{ type: 'workflow_run.answered', workUnitId: id, ...answer }]);
      commit(evaluate(unit, answer, model, log.filter(({ streamId }) => streamId === 'model').length));
    }
    commit(reportOutcome(unit, { truth: unit.latest.verdict, source: 'api' }));
  }
  return JSON.parse(JSON.stringify(log));
}

function check(log) {
  const checker = new VerdictCheck();
  return { mismatches: log.flatMap((recorded) => checker.hear(recorded) ?? []), ...checker.counts };
}

const last = (log, type) => log.findLast(({ event }) => event.type === type);
const EVALUATED = 'work_unit.evaluated';

test('an honest log recomputes exactly', () => {
  expect(check(history())).toEqual({ mismatches: [], matching: 7, mismatching: 0, ofAnotherModel: 0 });
});

test.each([
  ['verdict', (log) => (last(log, EVALUATED).event.evaluation.verdict = 'no')],
  ['confidence', (log) => (last(log, EVALUATED).event.evaluation.confidence += 1e-12)],
  ['foldPosition', (log) => last(log, EVALUATED).event.evaluation.foldPosition--],
  ['reviews', (log) => (last(log, 'workflow_run.answered').event.answer = 'no')],
  ['decision', (log) => (last(log, 'work_unit.opened').event.work.gate.minimumReviews = 3)],
])('a %s that does not follow from the log is reported', (field, change) => {
  const log = history();
  change(log);
  expect(check(log).mismatches).toMatchObject([
    {
      workUnitId: 'unit-2',
      position: last(log, EVALUATED).position,
      fields: expect.arrayContaining([field]),
    },
  ]);
});

test('an evaluation that no answer called for is reported', () => {
  const log = history();
  const [mismatch, ...others] = check([...log, last(log, EVALUATED)]).mismatches;
  expect([mismatch.workUnitId, mismatch.recomputed, others]).toEqual(['unit-2', undefined, []]);
});

test('another model version’s evaluation is counted apart, never as a match', () => {
  const log = history();
  last(log, EVALUATED).event.evaluation.modelVersion++;
  expect(check(log)).toMatchObject({ matching: 6, mismatching: 0, ofAnotherModel: 1 });
});
