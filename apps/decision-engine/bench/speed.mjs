// Times the model in a project of 1,000 reviewers. Run `npm run build` first.
import { DecisionModel } from '../dist/model/index.js';

const AGENTS = Array.from({ length: 1000 }, (_, index) => `agent-${index}`);
const COMPETENCIES = ['editorial', 'legal', 'code'];
const UNITS = 5000;
const REVIEWS = 10;
const TARGET_MS = 1;

let seed = 1;
const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
const anyOf = (list) => list[Math.floor(random() * list.length)];

function randomUnit() {
  const good = random() < 0.7;
  const review = () => ({ agent: anyOf(AGENTS), answer: random() < 0.85 === good ? 'yes' : 'no' });
  return {
    reviews: Array.from({ length: REVIEWS }, review),
    reviewerCompetencies: [anyOf(COMPETENCIES)],
    producer: anyOf(AGENTS),
  };
}

const samples = {};
function timed(name, action) {
  const start = performance.now();
  const result = action();
  (samples[name] ??= []).push(performance.now() - start);
  return result;
}

const model = DecisionModel.create();
for (let serial = 0; serial < UNITS; serial++) {
  const [unitId, unit] = [String(serial), randomUnit()];
  const assessment = timed('assess', () => model.assess(unit));
  timed('learn', () => model.learn(unitId, unit));
  if (serial % 10 === 0) {
    const outcome = { unitId, unit, closing: assessment, truth: assessment.verdict };
    timed('reportOutcome', () => model.reportOutcome(outcome));
  }
  if (serial % 100 === 0) timed('rank all', () => model.rank(AGENTS, unit.reviewerCompetencies));
}
const json = timed('snapshot', () => JSON.stringify(model.snapshot()));
timed('restore', () => DecisionModel.restore(JSON.parse(json)));

const quantile = (times, share) =>
  Number(times.toSorted((one, other) => one - other)[Math.floor(times.length * share)].toFixed(3));
console.table(
  Object.entries(samples).map(([call, times]) => ({
    call,
    'median ms': quantile(times, 0.5),
    'p95 ms': quantile(times, 0.95),
  })),
);
console.log(`Snapshot: ${(json.length / 1e6).toFixed(1)} MB of JSON`);
if (quantile(samples.assess, 0.95) >= TARGET_MS) {
  console.error(`An evaluation should take under ${TARGET_MS} ms`);
  process.exitCode = 1;
}
