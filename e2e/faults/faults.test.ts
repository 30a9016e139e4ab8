import { check } from './checker.js';
import type { Evidence } from './history.js';
import { trial } from './trial.js';

// `npm run test:faults` sets FAULTS_FULL. docs/faults.md describes the other variables.
const { FAULTS_FULL, FAULTS_SEED = '1', FAULTS_COUNT, FAULTS_REVIEWS, FAULTS_SABOTAGE } = process.env;
const size = FAULTS_FULL
  ? { faults: 200, reviews: 50_000, agents: 128 }
  : { faults: 16, reviews: 200, agents: 16 };
// The short run shares its machine with other tests, so it asks only that work resumes.
const RESUME_SECONDS = FAULTS_FULL ? 10 : 180;

const say = (line: string) => void (FAULTS_FULL && process.stderr.write(`${line}\n`));

let result: Awaited<ReturnType<typeof trial>>;

beforeAll(
  async () => {
    result = await trial({
      seed: FAULTS_SEED,
      faults: Number(FAULTS_COUNT ?? size.faults),
      reviews: Number(FAULTS_REVIEWS ?? size.reviews),
      agents: size.agents,
      sabotage: Boolean(FAULTS_SABOTAGE),
      progress: say,
    });
    const { evidence, faults, recoveries, ...figures } = result;
    const { reviews, chains, workflows, calls, log } = evidence;
    const counts = Object.entries({ faults, reviews, chains, workflows, calls, log }).map(([name, list]) => [
      name,
      list.length,
    ]);
    say(JSON.stringify({ seed: FAULTS_SEED, ...Object.fromEntries(counts), ...figures }));
    for (const measure of ['usual', 'newWork', 'leasedWork']) {
      const times = recoveries.map((recovery) => recovery[measure]);
      say(`${measure}, in seconds at each kill: ${times.map((time) => time.toFixed(1)).join(' ')}`);
    }
  },
  FAULTS_FULL ? 7_200_000 : 600_000,
);

test('no guarantee is broken', () => expect(check(result.evidence)).toEqual({}));

test('every kind of fault struck, and clients felt them', () => {
  expect(new Set(result.faults).size).toBe(16);
  expect(result.answersLost).toBeGreaterThan(0);
  expect(result.retries).toBeGreaterThan(0);
});

test(`work resumes within ${RESUME_SECONDS} seconds of a killed replica`, () => {
  const times = result.recoveries.flatMap(({ newWork, leasedWork }) => [newWork, leasedWork]);
  expect(times).not.toEqual([]);
  expect(Math.max(...times)).toBeLessThan(RESUME_SECONDS);
});

describe('the checker notices', () => {
  const first = ({ log }: Evidence, type) => log.find((event) => event.type === type);
  const again = (type) => (seen) => ({
    log: [...seen.log, { ...first(seen, type), position: seen.log.length + 1 }],
  });
  const blanked = (type) => (seen) => ({
    log: seen.log.with(first(seen, type).position - 1, { ...first(seen, type), type: 'other' }),
  });
  const callAgain =
    (change) =>
    ({ calls, reviews }) => ({
      calls: [...calls, { ...calls.find(({ about }) => about === reviews[0]), ...change }],
    });
  const reading =
    (change) =>
    ({ readers: [{ from, ids }] }) => ({ readers: [{ from, ids: change(ids) }] });

  test.each<[string, (seen: Evidence) => Partial<Evidence>, string]>([
    ['a lost create', ({ reviews }) => ({ reviews: [...reviews, 'lost'] }), 'lost is not in the log'],
    ['a repeated create', ({ reviews }) => ({ reviews: reviews.slice(1) }), 'was never acknowledged'],
    [
      'a second winner',
      ({ answers }) => ({ answers: [...answers, { ...answers[0], outcome: 'other' }] }),
      'acknowledged as other',
    ],
    ['a second decision', again('review.decided'), 'ended 2 times'],
    ['a review left open', blanked('review.decided'), 'ended 0 times'],
    [
      'a lost webhook',
      ({ calls, reviews }) => ({ calls: calls.filter(({ about }) => about !== reviews[0]) }),
      'never delivered',
    ],
    ['a webhook under a second id', callAgain({ id: 'other' }), 'several ids'],
    ['a webhook with a second body', callAgain({ digest: 'other' }), 'several bodies'],
    ['a webhook with the wrong decision', callAgain({ outcome: 'other' }), 'a receiver heard'],
    ['a stuck chain', blanked('chain.completed'), 'should be completed once, and has []'],
    ['a chain that ended twice', again('chain.completed'), '[chain.completed,chain.completed]'],
    ['a stuck workflow', blanked('workflow_run.ended'), 'has the endings []'],
    ['a workflow that ended twice', again('workflow_run.ended'), 'has the endings'],
    ['frames out of order', reading(([a, b, ...rest]) => [b, a, ...rest]), 'reader 0 got'],
    ['a missed frame', reading((ids) => ids.slice(1)), 'reader 0 missed'],
    ['a gap in the log', ({ log }) => ({ log: log.slice(1) }), 'position 1 is missing'],
    ['an export that does not verify', () => ({ audit: { verified: false, output: 'altered' } }), 'altered'],
  ])('%s', (_, damage, complaint) =>
    expect(JSON.stringify(check({ ...result.evidence, ...damage(result.evidence) }))).toContain(complaint),
  );
});
