import { UNTAUGHT } from '../learning/model-stream.js';
import { NOTHING, reportOutcome } from './rules.js';
import { samplingRate } from './sampling.js';
import { after, answered, answersOf, READY } from './work-unit.fixture.js';

const atLeast = (field, value) => ({ field, operator: '>=', value });

test.each([
  ['a+ b+', {}, 'continue resolve'],
  ['a- b-', {}, 'continue resolve'],
  ['a+ b-', {}, 'continue add_review'],
  ['a+ b-', { maximumReviews: 2 }, 'continue halt'],
  ['a+ a+ p+ b+', {}, 'continue continue continue resolve'],
  ['a+ b+ c+', { until: { all: [READY, atLeast('reviews', 3)] } }, 'continue add_review resolve'],
  ['a+ b+', { maximumReviews: 2, until: { all: [READY, atLeast('confidence', 0.95)] } }, 'continue halt'],
  ['a-', { until: { any: [READY, atLeast('no_answers', 1)] } }, 'halt'],
  ['p-', { until: { any: [READY, atLeast('no_answers', 1)] } }, 'continue'],
])('%s under %j: %s', (answers, gate, decisions) => {
  const { rounds } = answered(answers, gate);
  expect(rounds.map(({ events }) => events[0].evaluation.decision).join(' ')).toBe(decisions);
});

const INPUT = {
  reviews: answersOf('a+ b+'),
  reviewerCompetencies: ['editorial'],
  producer: 'p',
  producerCompetencies: ['writing'],
};

test('the model learns from a unit once, when it closes', () => {
  const { rounds } = answered('a+ b+ c-');
  expect(rounds.map(({ lessons }) => lessons)).toEqual([
    [],
    [{ type: 'model.unit_learned', workUnitId: 'unit', input: INPUT }],
    [],
  ]);
  expect(rounds[2]).toEqual(NOTHING);
});

describe('an outcome', () => {
  const resolved = answered('a+ b+').unit;
  const units = {
    resolved,
    sampled: after(resolved, [{ type: 'work_unit.spot_check_requested', reviewId: 'check' }]),
    halted: answered('a+ b-', { maximumReviews: 2 }).unit,
    abandoned: after(answered('a+').unit, [{ type: 'work_unit.abandoned' }]),
    ungated: answered('', null).unit,
  };

  test.each([
    ['api', 'resolved', true],
    ['api', 'halted', true],
    ['spot_check', 'sampled', true],
    ['escalation', 'sampled', true],
    ['escalation', 'halted', false],
    ['escalation', 'resolved', false],
    ['api', 'abandoned', false],
    ['api', 'ungated', false],
  ])('by %s on %s work teaches, and calibrates: %s', (source, name, calibrates) => {
    const { events, lessons } = reportOutcome(units[name], { truth: 'no', source });
    expect(events[0]).toEqual({ type: 'work_unit.outcome_reported', truth: 'no', source, calibrates });
    expect(lessons.map(({ truth, closing }) => [truth, Boolean(closing)])).toEqual([['no', calibrates]]);
  });

  test('is measured against the confidence that was stated, and withdraws an open check', () => {
    const { verdict, confidence, logOdds } = resolved.latest;
    expect(reportOutcome(units.sampled, { truth: 'yes', source: 'api' })).toEqual({
      events: [
        { type: 'work_unit.outcome_reported', truth: 'yes', source: 'api', calibrates: true },
        { type: 'work_unit.spot_check_ended', reviewId: 'check', withdrawn: true },
      ],
      lessons: [
        {
          type: 'model.outcome_learned',
          workUnitId: 'unit',
          input: INPUT,
          truth: 'yes',
          closing: { verdict, confidence, logOdds },
        },
      ],
    });
  });

  test('counts once, never changes, and waits for the reviews to end', () => {
    const report = (unit, truth) => reportOutcome(unit, { truth, source: 'api' });
    const reported = after(resolved, report(resolved, 'yes').events);
    expect(report(reported, 'yes')).toEqual(NOTHING);
    expect(report(reported, 'no').refused.code).toBe('outcome_already_reported');
    expect(report(answered('a+').unit, 'yes').refused.code).toBe('work_unit_open');
  });
});

test('spot checks thin out as outcomes come, to the lasting rate', () => {
  const rates = [0, 10, 90, 190, 5000].map((calibratingOutcomes) =>
    samplingRate({ ...UNTAUGHT, calibratingOutcomes }),
  );
  expect(rates).toEqual([1, 0.5, 0.1, 0.05, 0.05]);
  expect(samplingRate({ ...UNTAUGHT, spotChecks: { rate: 0, maxOpen: 20 } })).toBe(0);
});
