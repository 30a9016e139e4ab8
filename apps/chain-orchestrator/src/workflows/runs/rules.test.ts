import { WORKFLOW_RUN_STATUSES } from '@countersign/contracts';
import fc from 'fast-check';
import { call, gated } from '../language/sources.fixture.js';
import { dueAt } from './run.js';
import { World } from './world.fixture.js';

const YES = { answer: 'yes', agent: 'ada' };
const BROKEN = { code: 'broken', message: 'Broken.' };
const TIMED_OUT = [
  {
    type: 'workflow_run.step_ended',
    outcome: 'timeout',
    exception: { code: 'deadline_passed', message: 'The step’s deadline passed.' },
    workUnitId: 'id1',
  },
  { type: 'workflow_run.ended', status: 'failed' },
];

function reviewing(clauses) {
  const world = new World(gated(clauses));
  world.callback(1, { name: 'draft' });
  return world;
}

test('an answer at the deadline is refused before any timer fires', () => {
  const world = reviewing('deadline 1 second');
  world.now = 1000;
  expect([world.callback(2, YES), world.reply]).toEqual([[], 'round_closed']);
  expect(world.hear({ of: 'time' })).toEqual(TIMED_OUT);
});

test.each([
  [
    'yes',
    [
      { type: 'workflow_run.step_ended', outcome: 'yes', workUnitId: 'id1' },
      { type: 'workflow_run.ended', status: 'completed' },
    ],
  ],
  [null, TIMED_OUT],
])('an answer in time is weighed after the deadline, but starts no new round: %s', (resolved, ending) => {
  const world = reviewing('deadline 1 second');
  world.now = 999;
  expect(world.callback(2, YES)).toEqual([{ type: 'workflow_run.answered', workUnitId: 'id1', ...YES }]);
  world.now = 5000;
  expect(world.hear({ of: 'time' })).toEqual([]);
  const news = world.evaluationOf(world.log.at(-1), resolved);
  expect(world.hear(news)).toEqual([{ type: 'workflow_run.evaluated', result: news.result }, ...ending]);
});

test.each([
  ['a person', '', false, [{ workUnitId: 'id1', truth: 'yes', reviewId: 'id2' }]],
  ['a timeout', '', true, []],
  ['another kind of question', '(judges_work=false)', false, []],
])('only a person’s judgement of the work is its outcome: %s', (_, settings, byTimeout, judged) => {
  const world = reviewing(`on no { then ask "Good?" ${settings} then continue }`);
  world.callback(2, YES);
  world.hear(world.evaluationOf(world.log.at(-1), 'no'));
  world.hear({ of: 'decided', reviewId: 'id2', answer: 'yes', byTimeout });
  expect(world.events('work_judged')).toMatchObject(judged);
  expect(world.run.status).toBe('completed');
});

const ending = fc.constantFrom('then continue', 'then end completed', 'then end rejected', 'then end halted');
const kinds = [
  [call('minimum_reviews=0'), ['failure', 'timeout']],
  [call('minimum_reviews=1, maximum_reviews=2'), ['no', 'halt', 'failure', 'timeout']],
  ['then ask "Good?"', ['no', 'failure', 'timeout']],
];
const steps = (depth) =>
  fc
    .array(
      fc.constantFrom(...kinds).chain(([head, outcomes]) => step(head, depth > 0 ? outcomes : [], depth)),
      {
        minLength: 1,
        maxLength: 2,
      },
    )
    .map((all) => all.join('\n'));
const step = (head, outcomes, depth) =>
  fc
    .subarray(outcomes)
    .chain((chosen) =>
      fc
        .tuple(
          ...chosen.map((on) =>
            fc.tuple(steps(depth - 1), ending).map((body) => `on ${on} { ${body.join(' ')} }`),
          ),
        )
        .map((branches) => `${head} deadline 10 seconds ${branches.join(' ')}`),
    );

const weighted = (weights) =>
  fc.constantFrom(...Object.entries(weights).flatMap(([key, n]) => Array(n).fill(key)));
const move = fc.record({
  kind: weighted({
    answer: 12,
    evaluate: 12,
    decide: 6,
    garble: 2,
    fail: 2,
    drop: 2,
    wait: 3,
    tick: 2,
    cancel: 1,
  }),
  /** 0 is the latest round, answer or question; more is a stale one. */
  back: fc.constantFrom(0, 0, 0, 0, 1, 2),
  answer: fc.constantFrom('yes', 'no'),
  resolves: fc.boolean(),
});

/** A move as something that can be done twice. */
function prepare(world, { kind, back, answer, resolves }) {
  const pick = (type) => world.events(type).at(-1 - back);
  const round = pick('called')?.call.round ?? 0;
  const reviewId = pick('person_asked')?.question.reviewId ?? 'another';
  const answered = pick('answered');
  const news = {
    evaluate: answered && world.evaluationOf(answered, resolves ? answer : null),
    decide: { of: 'decided', reviewId, answer, byTimeout: resolves },
    fail: { of: 'call_failed', round, exception: BROKEN },
    drop: { of: 'unanswered', reviewId, outcome: resolves ? 'timeout' : 'failure', exception: BROKEN },
  }[kind];
  if (kind === 'answer') return () => world.callback(round, { name: answer, agent: 'ada', answer });
  if (kind === 'garble') return () => world.callback(round, { name: null, answer: null });
  if (kind === 'cancel') return () => world.cancel();
  if (kind !== 'wait') return () => world.hear(news ?? { of: 'time' });
  world.now += 5000;
  return () => [];
}

/** Reads the log as an auditor would, knowing only the workflow. */
function audit({ log, plan }) {
  let expected = { step: plan.start };
  let step, waitingFor, lastResult;
  let rounds = 0;
  for (const [index, event] of log.slice(1).entries()) {
    const planned = plan.steps[step?.stepId];
    switch (event.type.replace('workflow_run.', '')) {
      case 'step_started':
        expect([step, { step: event.stepId }]).toEqual([undefined, expected]);
        [step, waitingFor, lastResult] = [{ ...event, invitations: 0 }, undefined, undefined];
        break;
      case 'called':
        expect([waitingFor, event.call.round]).toEqual([undefined, ++rounds]);
        expect(event.at).toBeLessThan(step.deadlineAt);
        expect(event.call.target).toBe(event.call.invitation ? 'review-url' : 'work-url');
        if (event.call.invitation)
          expect(++step.invitations).toBeLessThanOrEqual(planned.gate.maximumReviews);
        waitingFor = event.call.invitation ? 'workflow_run.answered' : 'workflow_run.work_produced';
        break;
      case 'work_produced':
      case 'answered':
        expect([event.type, event.at < step.deadlineAt]).toEqual([waitingFor, true]);
        waitingFor = event.answer && 'workflow_run.evaluated';
        break;
      case 'evaluated':
        expect(event.type).toBe(waitingFor);
        [waitingFor, lastResult] = [undefined, event.result];
        break;
      case 'step_ended':
        if (event.outcome === 'yes') expect(waitingFor).toBeUndefined();
        if (planned.gate && ['yes', 'no'].includes(event.outcome))
          expect(lastResult).toMatchObject({ decision: 'resolve', verdict: event.outcome });
        [step, expected] = [undefined, planned.next[event.outcome] ?? { end: 'cancelled' }];
        break;
      case 'ended':
        expect([step, { end: event.status }, index]).toEqual([undefined, expected, log.length - 2]);
    }
  }
}

test('whatever arrives, in any order and however often, a run keeps to its workflow and can end', () => {
  const endings = new Set();
  fc.assert(
    fc.property(steps(2), fc.array(move, { maxLength: 40, size: 'max' }), (source, moves) => {
      const world = new World(source);
      for (const next of moves) {
        const act = prepare(world, next);
        const events = act();
        if (next.kind === 'garble') continue;
        expect(act()).toEqual([]);
        if (next.kind === 'answer' && events.length > 0) expect(world.reply).toEqual({ repeated: true });
      }
      endings.add(world.run.status);

      for (let turn = 0; turn < 200 && world.run.status === 'running'; turn++) {
        for (const kind of ['tick', 'answer', 'evaluate', 'decide'])
          prepare(world, { kind, back: 0, answer: 'yes', resolves: true })();
      }
      expect([world.run.status === 'running', dueAt(world.run)]).toEqual([false, undefined]);
      audit(world);
    }),
    { seed: 5, numRuns: 400 },
  );
  expect(endings).toEqual(new Set(WORKFLOW_RUN_STATUSES));
});
