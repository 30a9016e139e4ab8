import fc from 'fast-check';
import { DecisionModel, MODEL_VERSION, type Snapshot } from './index.js';
import { HONEST, right, said, Simulation } from './simulation.fixture.js';

const TIGHT = { reviewers: 5, producers: 2, pairs: 6, competenciesPerAgent: 2, competencies: 3 };

const answer = fc.constantFrom('yes' as const, 'no' as const);
const agent = fc.constantFrom('a', 'b', 'c', 'd', 'e', 'f', '__proto__');
const competencies = fc.subarray(['law', 'code', 'art', '__proto__']);
const step = fc.record({
  unit: fc.record({
    reviews: fc.array(fc.record({ agent, answer }), { maxLength: 6 }),
    reviewerCompetencies: competencies,
    producer: fc.option(agent, { nil: undefined }),
    producerCompetencies: competencies,
  }),
  outcome: fc.option(fc.record({ truth: answer, typical: fc.boolean() })),
});
const history = fc.array(step, { minLength: 40, maxLength: 60 });
type Step = typeof step extends fc.Arbitrary<infer Value> ? Value : never;

function fold(model: DecisionModel, { unit, outcome }: Step, index: number) {
  const assessment = model.assess(unit);
  model.learn(String(index), unit);
  const closing = outcome?.typical ? assessment : undefined;
  if (outcome) model.reportOutcome({ unitId: String(index), unit, truth: outcome.truth, closing });
  return assessment;
}

const throughJson = (model: DecisionModel) =>
  DecisionModel.restore(JSON.parse(JSON.stringify(model.snapshot())) as Snapshot);

test.each([
  ['default', {}],
  ['tight', TIGHT],
])(
  'a model restored after every unit is bit-identical to one that never stopped (%s limits)',
  (_, limits) => {
    fc.assert(
      fc.property(history, (steps) => {
        const steady = DecisionModel.create(limits);
        let restarted = DecisionModel.create(limits);
        steps.forEach((next, index) => {
          // Reading must leave no trace, or an auditor's refold would differ from the service's.
          steady.recommend(['f', 'a', 'b'], next.unit);
          restarted = throughJson(restarted);
          expect(fold(restarted, next, index)).toEqual(fold(steady, next, index));
        });
        expect(JSON.stringify(restarted.snapshot())).toBe(JSON.stringify(steady.snapshot()));
      }),
      { seed: 1, numRuns: 4 },
    );
  },
);

test('after any history, confidence is a chance and the verdict is one that somebody gave', () => {
  fc.assert(
    fc.property(history, (steps) => {
      const model = DecisionModel.create(TIGHT);
      steps.forEach((next, index) => {
        const { verdict, confidence, reviews } = fold(model, next, index);
        const given = reviews.filter(({ excluded }) => !excluded).map((review) => review.answer);
        expect(confidence).toBeGreaterThanOrEqual(0.5);
        expect(confidence).toBeLessThan(1);
        expect(given.length ? given : ['no']).toContain(verdict);
      });
    }),
    { seed: 2, numRuns: 20 },
  );
});

test('a snapshot shares nothing with the model that made it or the one made from it', () => {
  const project = new Simulation();
  project.run({ units: 10, panel: HONEST });
  const snapshot = project.model.snapshot();
  const saved = JSON.stringify(snapshot);
  project.run({ units: 10, panel: HONEST });
  new Simulation(2, DecisionModel.restore(snapshot)).run({ units: 10, panel: HONEST });
  expect(JSON.stringify(snapshot)).toBe(saved);
});

test("another version's snapshot is refused", () => {
  const snapshot = { ...DecisionModel.create().snapshot(), version: MODEL_VERSION + 1 };
  expect(() => DecisionModel.restore(snapshot)).toThrow(`model version ${MODEL_VERSION + 1}`);
});

test('memory stops growing under endless new names, and the active are kept', () => {
  const project = new Simulation(1, DecisionModel.create(TIGHT));
  let name = 10_000;
  const sizeAfter = (units: number) => {
    for (let unit = 0; unit < units; unit++) {
      const fresh = String(name++);
      const context = { producer: `p${fresh}`, reviewerCompetencies: [fresh], producerCompetencies: [fresh] };
      const panel = { regular: right(0.9), [fresh]: right(0.9) };
      project.run({ units: 1, panel, context, outcomes: { share: 1, source: 'api' } });
    }
    return JSON.stringify(project.model.snapshot()).length;
  };
  const full = sizeAfter(450);
  expect(sizeAfter(450)).toBeLessThan(full * 1.03);
  expect(project.model.snapshot().reviewers.dossiers.map(([id]) => id)).toContain('regular');
});

test('a panel of hundreds does not underflow', () => {
  const answers = Object.fromEntries(
    Array.from({ length: 300 }, (_, n) => [`r${n}`, n % 3 ? 'yes' : 'no'] as const),
  );
  const { verdict, logOdds } = DecisionModel.create().assess(said(answers));
  expect(verdict).toBe('yes');
  expect(Number.isFinite(logOdds)).toBe(true);
});
