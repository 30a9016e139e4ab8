import { decideRound, DecisionModel } from './index.js';
import {
  alwaysYes,
  copyOf,
  EXAMPLE,
  HONEST,
  mean,
  right,
  said,
  Simulation,
  STRICT,
} from './simulation.fixture.js';

describe('two reviewers who always say yes', () => {
  const panel = { a: alwaysYes, b: alwaysYes };
  const example = { reviewerCompetencies: ['editorial'], producerCompetencies: ['writing'] };

  test.each([
    ['an unnamed producer', example, undefined],
    ['a named producer', { ...example, producer: 'writer' }, undefined],
    ['spot checks that agree', example, { share: 0.2, source: 'spot_check' as const }],
  ])('resolve each of a thousand units after two answers, with %s', (_, context, outcomes) => {
    const units = new Simulation().run({
      units: 1000,
      panel,
      yesRate: 1,
      context,
      outcomes,
      requirements: EXAMPLE,
    });
    expect(
      units.filter((unit) => !unit.resolved || unit.verdict !== 'yes' || unit.reviews.length !== 2),
    ).toEqual([]);
  });

  test('still resolve for a new producer or a new competency', () => {
    const project = new Simulation();
    project.run({ units: 300, panel, yesRate: 1, context: example });
    for (const context of [{ ...example, producer: 'new' }, { reviewerCompetencies: ['legal'] }]) {
      expect(decideRound(project.model.assess(said({ a: 'yes', b: 'yes' }, context)), EXAMPLE)).toBe(
        'resolve',
      );
    }
  });

  test('cannot build a record that turns two noes into a yes', () => {
    const project = new Simulation();
    const context = { ...example, producer: 'writer' };
    for (const units of [1, 9, 90, 400]) {
      project.run({ units, panel, yesRate: 1, context });
      expect(project.model.assess(said({ a: 'no', b: 'no' }, context)).verdict).toBe('no');
      expect(project.model.assess(said({ stranger: 'no' }, context)).verdict).toBe('no');
    }
  });

  test('stop resolving once outcomes show that they pass bad work', () => {
    const outcomes = { share: 0.2, source: 'spot_check' as const };
    const units = new Simulation().run({ units: 300, panel, yesRate: 0.6, outcomes, requirements: EXAMPLE });
    expect(mean(units.slice(150), (unit) => unit.resolved)).toBeLessThan(0.05);
  });
});

describe.each([1, 2, 3])('seed %i', (seed) => {
  test('an always-yes reviewer among honest ones loses its weight', () => {
    const project = new Simulation(seed);
    project.run({ units: 150, panel: { ...HONEST, stamp: alwaysYes } });
    const [honest, stamp] = project.model.assess(said({ a: 'yes', stamp: 'yes' })).reviews;
    expect(honest!.weight).toBeGreaterThan(1);
    expect(Math.abs(stamp!.weight)).toBeLessThan(0.2);
  });

  test('a liar is ranked last and read backwards, but never overrules its own answer', () => {
    const project = new Simulation(seed);
    const units = project.run({ units: 200, panel: { liar: right(0.1), ...HONEST } });
    expect(project.model.rank(['liar', 'new', 'a']).map(({ agent }) => agent)).toEqual(['a', 'new', 'liar']);
    expect(units.at(-1)!.reviews[0]!.weight).toBeLessThan(-1);
    expect(mean(units.slice(50), (unit) => unit.correct)).toBeGreaterThan(0.92);
    expect(project.model.assess(said({ liar: 'no' }))).toMatchObject({ verdict: 'no', confidence: 0.5 });
  });

  test('three clones count as one voice and do not outvote two better reviewers', () => {
    const project = new Simulation(seed);
    const panel = { x: right(0.7), y: copyOf('x'), z: copyOf('x'), ...HONEST };
    project.run({ units: 200, panel });
    const { verdict, reviews } = project.model.assess(
      said({ x: 'yes', y: 'yes', z: 'yes', a: 'no', b: 'no' }),
    );
    expect(verdict).toBe('no');
    expect(reviews.map(({ independence }) => Number(independence.toFixed(1)))).toEqual([0.3, 0.3, 0.3, 1, 1]);
    expect(project.model.recommend(['y', 'x', 'new'], said({ x: 'yes' })).map(({ agent }) => agent)).toEqual([
      'new',
      'y',
    ]);
  });

  test('clones with nobody else cannot vouch for each other', () => {
    const panel = { x: right(0.7), y: copyOf('x'), z: copyOf('x') };
    const units = new Simulation(seed).run({ units: 200, panel, requirements: STRICT });
    expect(mean(units.slice(100), (unit) => unit.resolved)).toBe(0);
  });

  test('two good reviewers on their own are not taken for clones', () => {
    const panel = { a: right(0.93), b: right(0.93) };
    const units = new Simulation(seed).run({ units: 300, panel, requirements: EXAMPLE });
    expect(mean(units, (unit) => unit.resolved)).toBeGreaterThan(0.8);
  });

  test('a lone reviewer earns trust only from outcomes', () => {
    const project = new Simulation(seed);
    const newcomer = project.trust('solo');
    project.run({ units: 200, panel: { solo: right(0.97) } });
    expect(project.trust('solo')).toBeLessThan(newcomer + 0.05);
    project.run({ units: 100, panel: { solo: right(0.97) }, outcomes: { share: 1, source: 'api' } });
    expect(project.trust('solo')).toBeGreaterThan(0.88);
  });

  test('a 95%-yes stream resolves quickly and still stops bad work', () => {
    const panel = { a: right(0.9), b: right(0.9), c: right(0.9), d: right(0.9), e: right(0.9) };
    const units = new Simulation(seed).run({ units: 800, panel, yesRate: 0.95, requirements: STRICT });
    const resolved = units.filter((unit) => unit.resolved);
    expect(resolved.length).toBeGreaterThan(760);
    expect(mean(resolved, (unit) => unit.correct)).toBeGreaterThan(0.98);
    expect(mean(units, (unit) => unit.reviews.length)).toBeLessThan(2.7);
    const bad = units.filter((unit) => unit.truth === 'no');
    expect(mean(bad, (unit) => unit.resolved && unit.verdict === 'yes')).toBeLessThan(0.2);
  });

  test('trust follows a veteran who turns liar, recovers, then starts guessing', () => {
    const project = new Simulation(seed);
    const phase = (units: number, accuracy: number) => {
      project.run({ units, panel: { ...HONEST, veteran: right(accuracy) } });
      return project.trust('veteran');
    };
    expect(phase(600, 0.95)).toBeGreaterThan(0.85);
    expect(phase(40, 0.05)).toBeLessThan(0.55);
    expect(phase(80, 0.95)).toBeGreaterThan(0.8);
    expect(phase(400, 0.5)).toBeLessThan(0.7);
  });
});

describe('competencies', () => {
  const project = new Simulation();
  const teach = (competency: string, panel: object) =>
    project.run({
      units: 120,
      panel: { ...HONEST, ...panel },
      context: { reviewerCompetencies: [competency] },
    });
  beforeAll(() => {
    teach('law', { mixed: right(0.95), strong: right(0.97), weak: right(0.5) });
    teach('code', { mixed: right(0.5) });
  });

  test('trust is kept apart for each', () => {
    expect(project.trust('mixed', ['law'])).toBeGreaterThan(0.83);
    expect(project.trust('mixed', ['code'])).toBeLessThan(0.62);
  });

  test('an agent new to one starts between a newcomer and its record elsewhere', () => {
    const trusts = [
      ['weak', 'law'],
      ['weak', 'code'],
      ['new', 'code'],
      ['strong', 'code'],
      ['strong', 'law'],
    ].map(([agent, competency]) => project.trust(agent!, [competency!]));
    expect(trusts).toEqual([...new Set(trusts)].sort());
    expect(project.model.rank(['strong'], ['code'])[0]!.answers).toBe(0);
    expect(project.model.rank(['strong'], ['law'])[0]!.answers).toBe(120);
    expect(project.model.rank(['mixed'])[0]!.answers).toBe(240);
  });

  test('several are pooled, in any order', () => {
    const both = project.trust('mixed', ['law', 'code']);
    expect(both).toBeGreaterThan(project.trust('mixed', ['code']));
    expect(both).toBeLessThan(project.trust('mixed', ['law']));
    expect(project.trust('mixed', ['code', 'law', 'code'])).toBe(both);
  });

  test('naming more of them does not multiply the evidence', () => {
    const [one, three] = [['x'], ['x', 'y', 'z']].map((reviewerCompetencies) => {
      const fresh = new Simulation();
      fresh.run({ units: 20, panel: HONEST, context: { reviewerCompetencies } });
      expect(fresh.model.rank(['a'])[0]!.answers).toBe(20);
      return fresh.model.rank(['a'], reviewerCompetencies)[0]!;
    });
    expect([one!.answers, three!.answers]).toEqual([20, 20]);
    expect(three!.doubt).toBeCloseTo(one!.doubt, 3);
  });
});

test("a producer's record in a competency sets the prior for its next unit there", () => {
  const project = new Simulation();
  const origin = (competency: string) => ({ producer: 'p', producerCompetencies: [competency] });
  for (let round = 0; round < 60; round++) {
    project.run({ units: 1, panel: HONEST, yesRate: 0.9, context: origin('prose') });
    project.run({ units: 1, panel: HONEST, yesRate: 0.1, context: origin('sql') });
  }
  const { yesRate, units } = project.model.trackRecord('p', ['prose']);
  expect(Math.abs(yesRate - 0.9)).toBeLessThan(0.15);
  expect(units).toBe(60);
  expect(project.model.assess(said({ a: 'yes', b: 'no' }, origin('prose'))).verdict).toBe('yes');
  expect(project.model.assess(said({ a: 'yes', b: 'no' }, origin('sql'))).verdict).toBe('no');
});

test("repeats and the producer's own answer are neither weighed nor learned from", () => {
  const clean = said({ a: 'yes' }, { producer: 'p' });
  const padded = {
    ...clean,
    reviews: [...said({ p: 'yes', a: 'yes' }).reviews, ...said({ a: 'no' }).reviews],
  };
  const [first, second] = [DecisionModel.create(), DecisionModel.create()];
  const { logOdds, reviews } = first.assess(padded);
  expect(logOdds).toBe(first.assess(clean).logOdds);
  expect(reviews.map(({ excluded, weight }) => [excluded, weight > 0])).toEqual([
    ['producer', false],
    [null, true],
    ['repeat', false],
  ]);
  first.learn('unit', padded);
  second.learn('unit', clean);
  expect(first.snapshot()).toEqual(second.snapshot());
});
