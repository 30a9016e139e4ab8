import { DEFAULT_POLICY, isRefused } from '@countersign/contracts';
import fc from 'fast-check';
import { admitAnswer, answerEvents, undo } from './answer.js';
import { claim, reassign, release } from './assignment.js';
import {
  admitCancel,
  admitResubmission,
  closed,
  redeem,
  resubmitted,
  withdrawChangeRequest,
} from './lifecycle.js';
import { authorization, brief, evolve, hasEnded, payloadOf, statusOf } from './review.js';
import { dueEvent, nextDue, TIMEOUT } from './timeline.js';

const [AGENT, FIRST, SECOND] = ['agent', 'first', 'second'].map((id) => ({ type: 'key', id }));
const policyWith = (undo_seconds) => ({
  ...DEFAULT_POLICY,
  undo_seconds,
  source: 'project_default',
  revision: 1,
});
const fold = (review, events, actor, at) =>
  events.reduce((state, event) => evolve(state, event, { projectId: 'p', streamId: 'r', actor, at }), review);

function opened(timeout) {
  const header = { dialect: 'api', createdBy: AGENT, priority: 'normal', suggested: 'v1', timeout };
  return fold(undefined, [{ type: 'review.opened', header, terms: {} }], AGENT, 0);
}

function answer(review, acting, choice, policy) {
  const command = { ...acting, choice, policy, hasFeedback: true, reasons: [] };
  const intent = admitAnswer(review, command);
  if (isRefused(intent)) return intent;
  return answerEvents(review, command, intent, {
    edited: false,
    value: intent.outcome === 'approved' ? payloadOf(review) : undefined,
  });
}

const COMMANDS = {
  approve: (review, acting, policy) => answer(review, acting, { by: 'outcome', outcome: 'approved' }, policy),
  reject: (review, acting, policy) => answer(review, acting, { by: 'outcome', outcome: 'rejected' }, policy),
  retry: (review, acting, policy) => answer(review, acting, { by: 'retry' }, policy),
  undo,
  claim,
  release,
  withdrawChangeRequest,
  reassign: (review, acting) => reassign(review, acting, acting.actor.id),
  redeem: (review, acting) => redeem(review, acting, undefined),
  resubmit: (review, acting) =>
    admitResubmission(review, acting, review.version) ?? [resubmitted(review, `v${review.version + 1}`)],
  cancel: (review, acting, policy) =>
    admitCancel(review, acting) ?? (hasEnded(review) ? [] : [closed(review, 'cancelled', policy)]),
  timer(review, { now }, policy) {
    const due = nextDue(review);
    return due && due.at <= now
      ? [dueEvent(review, due, policy, { edited: false, value: payloadOf(review) })]
      : [];
  },
};

describe('an answer and a deadline at 100', () => {
  const review = opened({ action: 'expire', seconds: 1, at: 100 });
  const policy = policyWith(0);

  test('just before it, the answer counts', () => {
    const action = { id: 'approve', label: 'Approve', kind: 'decision', decision_value: 'approved' };
    expect(COMMANDS.approve(review, { actor: FIRST, now: 99 }, policy)).toEqual([
      {
        type: 'review.decided',
        review: brief(review),
        decision: { outcome: 'approved', by: FIRST, at: 99, action, policy, value: 'v1', edited: false },
      },
    ]);
  });

  test('at it, the answer is refused though no timer has run', () => {
    expect(COMMANDS.approve(review, { actor: FIRST, now: 100 }, policy).refused.code).toBe('review_expired');
  });

  test('an answer whose undo window outlasts it still stands', () => {
    const answered = fold(
      review,
      COMMANDS.approve(review, { actor: FIRST, now: 99 }, policyWith(1)),
      FIRST,
      99,
    );
    expect(COMMANDS.timer(answered, { now: 1098 }, policy)).toEqual([]);
    expect(COMMANDS.timer(answered, { now: 1099 }, policy)).toMatchObject([
      { type: 'review.decided', decision: { by: FIRST, at: 99 } },
    ]);
  });
});

test('whatever happens and however late timers run, a review ends once, by someone entitled, in time', () => {
  const steps = fc.array(
    fc.record({
      name: fc.constantFrom(...Object.keys(COMMANDS)),
      actor: fc.constantFrom(AGENT, FIRST, SECOND),
      role: fc.constantFrom('reviewer', 'admin'),
      elapsed: fc.nat(700),
      undoSeconds: fc.nat(2),
    }),
    { maxLength: 30, size: 'max' },
  );
  const timeouts = fc.option(
    fc.record({ action: fc.constantFrom('expire', 'auto_approve', 'auto_reject'), at: fc.nat(8000) }),
    { nil: undefined },
  );
  const seen = new Set();

  fc.assert(
    fc.property(timeouts, steps, (timeout, script) => {
      let review = opened(timeout);
      let now = 0;
      const history = [];
      for (const { name, actor, role, elapsed, undoSeconds } of script) {
        now += elapsed;
        const events = COMMANDS[name](review, { actor, role, now }, policyWith(undoSeconds));
        if (isRefused(events)) continue;
        const before = review;
        review = fold(review, events, actor, now);
        history.push(...events.map(({ type }) => type));

        if (hasEnded(before)) expect(review.stage).toEqual(before.stage);
        if (review.stage.is === 'answered')
          expect([statusOf(review), authorization(review)]).toEqual(['pending', undefined]);
        if (name === 'undo')
          expect([actor, now < before.stage.finalAt]).toEqual([before.stage.decision.by, true]);
        if (name === 'redeem') expect(authorization(review)).toBeDefined();
        if (hasEnded(before) || review.stage.is !== 'decided') continue;
        const { by, at, policy, outcome, value } = review.stage.decision;
        expect(by).not.toEqual(AGENT);
        if (outcome === 'approved') expect(value).toBe(`v${review.version}`);
        if (by === TIMEOUT)
          expect(outcome === 'approved' && before.stage.is === 'awaiting_changes').toBe(false);
        else
          expect([at < (timeout?.at ?? Infinity), now >= at + policy.undo_seconds * 1000]).toEqual([
            true,
            true,
          ]);
      }
      expect(history.filter((type) => type === 'review.decided' || type === 'review.closed')).toHaveLength(
        hasEnded(review) ? 1 : 0,
      );
      expect(history.filter((type) => type === 'review.redeemed').length).toBeLessThanOrEqual(1);
      history.forEach((type) => seen.add(type));
    }),
    { seed: 2027, numRuns: 3000 },
  );
  expect([...seen]).toEqual(
    expect.arrayContaining([
      'review.answer_undone',
      'review.resubmitted',
      'review.redeemed',
      'review.closed',
    ]),
  );
});
