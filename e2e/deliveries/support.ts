import { createHmac } from 'node:crypto';
import { eventually, receiver } from '../support/index.js';

export const mac = (key, text, encoding = 'hex') => createHmac('sha256', key).update(text).digest(encoding);

/** A project, a receiver, and ways to follow what is sent to it. */
export async function deliveryScene(deployment) {
  const project = await deployment.project();
  const { agent, reviewer } = project;
  const hook = await receiver();
  const decided = async (more = {}) =>
    reviewer.decide((await agent.submit({ callback_url: hook.url, ...more })).id);
  const createV1 = async (more = {}) =>
    (
      await agent.ok('POST', '~/v1/reviews', {
        title: 'Approve the article',
        callback: { url: hook.url },
        ...more,
      })
    ).review_id;
  /** The review's newest delivery, once it matches. */
  const delivery = (id, expected) =>
    eventually(async () => {
      const [newest] = await agent.deliveries(`review_id=${id}`);
      expect(newest).toMatchObject(expected);
      return newest;
    });
  /** Runs a failing delivery through its schedule, and gives the seconds that it waited each time. */
  const exhaust = async (id, between = async () => undefined) => {
    const waits = [];
    for (let attempts = 1; ; attempts++) {
      const current = await eventually(async () => {
        const [newest] = await agent.deliveries(`review_id=${id}`);
        expect(newest?.attempts).toBeGreaterThanOrEqual(attempts);
        return newest;
      });
      if (current.status !== 'pending') return { waits, last: current };
      attempts = current.attempts;
      const { at, duration_ms } = current.attempt_log.at(-1);
      waits[attempts - 1] = (Date.parse(current.next_attempt_at) - Date.parse(at) - duration_ms) / 1000;
      await between(attempts);
      await deployment.advance(Math.max(0, Date.parse(current.next_attempt_at) - deployment.now()) / 1000);
    }
  };
  return { ...project, hook, decided, createV1, delivery, exhaust };
}
