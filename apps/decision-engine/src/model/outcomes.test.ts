import { DecisionModel } from './index.js';
import { HONEST, mean, right, said, Simulation, STRICT } from './simulation.fixture.js';

const JUDGES = { a: right(0.93), b: right(0.93), c: right(0.93), d: right(0.93) };
const UNANIMOUS = said({ a: 'yes', b: 'yes', c: 'yes', d: 'yes' });
const sharedMistakes = { units: 400, panel: JUDGES, misleading: 0.22 };

test('without outcomes, mistakes that the whole panel shares go unseen', () => {
  const project = new Simulation();
  project.run(sharedMistakes);
  const { confidence, backing } = project.model.assess(UNANIMOUS);
  expect(confidence).toBeGreaterThan(0.95);
  expect(backing).toEqual({ outcomes: 0, accuracy: null });
});

test('outcomes bring confidence down to the accuracy', () => {
  const project = new Simulation();
  const units = project.run({ ...sharedMistakes, outcomes: { share: 1, source: 'api' } });
  const { confidence, backing } = project.model.assess(UNANIMOUS);
  expect(backing).toEqual({ outcomes: 400, accuracy: mean(units, (unit) => unit.correct) });
  expect(Math.abs(confidence - backing.accuracy!)).toBeLessThan(0.07);
});

test('escalated units teach about reviewers but do not calibrate', () => {
  const project = new Simulation();
  const panel = { good: right(0.95), bad: right(0.5) };
  project.run({ units: 100, panel, outcomes: { share: 1, source: 'escalation' } });
  expect(project.trust('good')).toBeGreaterThan(project.trust('bad') + 0.25);
  const { calibration, scorecard } = DecisionModel.create().snapshot();
  expect(project.model.snapshot()).toMatchObject({ calibration, scorecard });
});

test('outcomes raise the ceiling of a panel that proves right, and leave it resolving', () => {
  const project = new Simulation();
  const units = project.run({
    units: 500,
    panel: JUDGES,
    requirements: STRICT,
    outcomes: { share: 1, source: 'api' },
  });
  expect(mean(units, (unit) => unit.resolved)).toBeGreaterThan(0.9);
  expect(project.model.assess(UNANIMOUS).confidence).toBeGreaterThan(0.98);
});

test('an outcome still teaches and calibrates long after its unit has left the memory', () => {
  const project = new Simulation();
  const unit = said({ early: 'yes' });
  const assessment = project.model.assess(unit);
  project.model.learn('old', unit);
  project.run({ units: 320, panel: HONEST });
  expect(project.model.snapshot().recent.map(({ id }) => id)).not.toContain('old');
  const before = project.trust('early');
  project.model.reportOutcome({ unitId: 'old', unit, closing: assessment, truth: 'no' });
  expect(project.trust('early')).toBeLessThan(before - 0.01);
  expect(project.model.assess(unit).backing).toEqual({ outcomes: 1, accuracy: 0 });
});

test("one competency's shared mistakes do not hold back another that has its own outcomes", () => {
  const project = new Simulation();
  const outcomes = { share: 1, source: 'api' as const };
  const [hard, easy] = [{ reviewerCompetencies: ['hard'] }, { reviewerCompetencies: ['easy'] }];
  project.run({ ...sharedMistakes, units: 150, outcomes, context: hard });
  project.run({ units: 100, panel: JUDGES, outcomes, context: easy });
  expect(project.model.assess({ ...UNANIMOUS, ...hard }).confidence).toBeLessThan(0.87);
  expect(project.model.assess({ ...UNANIMOUS, ...easy }).confidence).toBeGreaterThan(0.95);
  expect(project.model.assess({ ...UNANIMOUS, ...easy }).backing.outcomes).toBe(100);
});

test('bins count outcomes by the confidence that was stated', () => {
  const model = DecisionModel.create();
  const unit = said({ a: 'yes' }, { reviewerCompetencies: ['law', 'code'] });
  const reports = [
    [0.5, 'no'],
    [0.95, 'yes'],
    [1, 'no'],
  ] as const;
  for (const [confidence, truth] of reports) {
    const assessment = { verdict: 'yes' as const, confidence, logOdds: 1 };
    model.reportOutcome({ unitId: String(confidence), unit, closing: assessment, truth });
  }
  expect(model.calibrationBins().filter((bin) => bin.outcomes)).toEqual([
    { from: 0.5, to: 0.55, outcomes: 1, accuracy: 0, meanConfidence: 0.5 },
    { from: 0.95, to: 1, outcomes: 2, accuracy: 0.5, meanConfidence: 0.975 },
  ]);
  expect(model.calibrationBins('law')).toEqual(model.calibrationBins());
  expect(model.calibrationBins('art').map((bin) => bin.outcomes)).toEqual(Array(10).fill(0));
});
