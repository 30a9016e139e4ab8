import { PROFILES } from '../sending/profiles.js';
import { evolve, recordAttempt } from './delivery.js';

function waits(profile, report = {}) {
  const { delays } = PROFILES[profile];
  const stamp = { projectId: 'p', streamId: 'd', at: 0 };
  let delivery = evolve(
    undefined,
    { type: 'delivery.requested', order: { topic: { profile }, delays } },
    stamp,
  );
  const seconds = [];
  while (delivery.status === 'pending') {
    const [event] = recordAttempt(delivery, {
      attempt: { error: 'HTTP 500' },
      now: 0,
      final: false,
      jitter: 0,
      ...report,
    });
    delivery = evolve(delivery, event, stamp);
    seconds.push(event.type === 'delivery.failed' ? 'failed' : event.retryAt / 1000);
  }
  return seconds;
}

test('each dialect waits as its schedule says, then fails', () => {
  expect(waits('webhook')).toEqual([1, 5, 30, 120, 'failed']);
  expect(waits('webhook', { jitter: PROFILES.webhook.jitter })).toEqual([1.3, 6.5, 39, 156, 'failed']);
  expect(waits('callback.v1', { jitter: PROFILES['callback.v1'].jitter })).toEqual([60, 300, 'failed']);
});

test('Retry-After lengthens a wait up to an hour, and never shortens one', () => {
  expect(waits('webhook', { retryAfterSeconds: 10 })).toEqual([10, 10, 30, 120, 'failed']);
  expect(waits('callback.v1', { retryAfterSeconds: 1e9 })).toEqual([3600, 3600, 'failed']);
});
