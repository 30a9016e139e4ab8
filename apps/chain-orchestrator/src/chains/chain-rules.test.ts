import { CHAIN_ENDINGS, evolveRun, openStep } from '@countersign/contracts';
import fc from 'fast-check';
import { hear } from './chain-rules.js';

const SYSTEM = { type: 'system', id: 'timeout' };

const plans = fc
  .array(
    fc.record({
      seats: fc.integer({ min: 1, max: 3 }),
      required: fc.integer({ min: 1, max: 3 }),
      above: fc.constantFrom(-1, -1, 5),
      policy: fc.nat(4),
    }),
    { minLength: 1, maxLength: 4 },
  )
  .map((steps) =>
    steps.map(({ seats, required, above, policy }, index) => ({
      id: `s${index}`,
      number: index + 1,
      seats: Array(seats).fill({ assignee: 'role:reviewer' }),
      required: Math.min(required, seats),
      above,
      onRejection: policy === 0 ? 'continue' : policy <= index ? policy : 'abort',
    })),
  );

// An undone answer never reaches a run, since only a final decision is news; `undone` stands for that gap.
const KINDS = [
  ...Array(12).fill('approve'),
  'edit',
  'edit',
  'reject',
  'reject',
  'undone',
  'resubmit',
  'expire',
  'abort',
  'repeat',
  'repeat',
  'stale',
];
const scripts = fc.array(fc.record({ kind: fc.constantFrom(...KINDS), pick: fc.nat(), amount: fc.nat(9) }), {
  maxLength: 40,
  size: 'max',
});

test('a run ends at most once, and completes only if every required step approved the latest submission', () => {
  const endings = new Set();
  fc.assert(
    fc.property(plans, scripts, (steps, script) => {
      // A value is its amount and a serial number.
      const applying = (value) =>
        steps.filter(({ above }) => parseInt(value) > above).map(({ number }) => number);
      let serial = 0;
      const newId = () => `r${serial++}`;
      const first = {
        turn: 1,
        step: steps[0],
        reviewIds: steps[0].seats.map(newId),
        value: '9/first',
        iterations: 0,
        earlierDeciders: [],
      };
      let run = evolveRun(
        undefined,
        { type: 'chain.started', run: { id: 'run', firstReviewId: 'r0', createdAt: 0 }, steps, first },
        { projectId: 'p', at: 0 },
      );
      const [events, turns, approved] = [[], [first], new Set()];
      let last;
      let countsFrom = 1;

      for (const { kind, pick, amount } of script) {
        const turn = (kind === 'stale' ? turns[pick % turns.length] : openStep(run)?.turn) ?? turns.at(-1);
        const reviewId = turn.reviewIds[pick % turn.reviewIds.length];
        const fresh = `${amount}/${serial++}`;
        const decided = (outcome, value) => ({
          of: 'decided',
          reviewId,
          decision: { outcome, value, by: { type: 'key', id: reviewId }, at: 0 },
        });
        const news = {
          approve: decided('approved', run.value),
          stale: decided('approved', run.value),
          edit: decided('approved', turn.reviewIds.length === 1 ? fresh : run.value),
          reject: decided('rejected'),
          undone: { of: 'opened', reviewId },
          resubmit: { of: 'resubmitted', reviewId, value: fresh },
          expire: { of: 'expired', reviewId, by: SYSTEM, at: 0 },
          abort: { of: 'withdrawn', by: SYSTEM, reason: 'cancelled' },
          repeat: last,
        }[kind];
        if (!news) continue;
        const heard = hear(run, news, {
          applying: applying(news.value ?? news.decision?.value ?? run.value),
          newId,
        });
        if (kind === 'repeat' || run.status !== 'active') expect(heard).toEqual([]);
        if (news.decision?.outcome === 'approved') approved.add(news.reviewId);
        for (const event of heard) {
          run = evolveRun(run, event, { projectId: 'p', at: 0 });
          if (event.type === 'chain.restarted') countsFrom = event.keepsTurn ? run.turns : run.turns + 1;
          if (event.type === 'chain.step_requested') turns.push(event.turn);
        }
        events.push(...heard);
        last = news;
        if (run.status === 'active') expect(openStep(run)).toBeDefined();
      }

      expect(events.filter(({ type }) => CHAIN_ENDINGS.includes(type))).toHaveLength(
        run.status === 'active' ? 0 : 1,
      );
      endings.add(run.status);
      if (run.status !== 'completed') return;
      expect(run.transcript.at(-1).outcome).toBe('approved');
      for (const step of steps.filter(
        ({ number, onRejection }) => applying(run.value).includes(number) && onRejection !== 'continue',
      )) {
        const latest = turns.findLast((turn) => turn.step === step);
        expect(latest.turn).toBeGreaterThanOrEqual(countsFrom);
        expect(latest.reviewIds.filter((id) => approved.has(id)).length).toBeGreaterThanOrEqual(
          step.required,
        );
      }
    }),
    { seed: 2027, numRuns: 3000 },
  );
  expect(endings).toEqual(new Set(['active', 'completed', 'rejected', 'aborted']));
});
