// These move the clock and kill the servers, so they run alone.
import { eventually } from '@countersign/testing';
import { call, example, flow, nthRound, outcome, sha256, UNGATED, withWorkflow } from './support.js';

const DAY = 24 * 3600;

export function waiting(deployment) {
  test('a service that never replies gets five attempts, and then its step fails', async () => {
    const { agent, prepare } = await withWorkflow(deployment, flow(UNGATED));
    const run = await prepare();
    run.work.respond = (response) => response.destroy();
    await run.start();
    for (const attempts of [1, 2, 3, 4]) {
      await eventually(async () => {
        const [delivery] = await agent.deliveries(`run_id=${run.id}`);
        expect(delivery.attempts).toBeGreaterThanOrEqual(attempts);
      });
      await deployment.advance(160);
    }
    await run.until({ status: 'failed', exception: { code: 'call_unanswered' } });
    expect(run.work.requests).toHaveLength(5);
  });

  test('answers days later and after a crash still count, unless their deadline has passed', async () => {
    const start = async (source) => (await withWorkflow(deployment, source)).start();
    const [patient, late, unanswered, handedOn] = await Promise.all([
      start(example('reviewed-publish')),
      start(flow(call('minimum_reviews=2', 'deadline 1 day'))),
      start(flow('then ask "Go?" deadline 1 day')),
      start(flow('then ask "Go?" deadline 1 day on timeout { then ask "Anyone?" then continue }')),
    ]);
    await Promise.all([
      late.produce(),
      patient.produce(),
      unanswered.asked('thens[0]'),
      handedOn.asked('thens[0]'),
    ]);
    const expired = await nthRound(late.reviews, 1);
    await patient.review('ada', 'yes');

    await deployment.crash();
    await deployment.advance(3 * DAY);

    const answer = { answer: 'yes', agent_name_sha256: sha256('ada') };
    expect(outcome(await late.post(expired, answer))).toBe('409 round_closed');
    await patient.review('bo', 'yes');
    await patient.until({ status: 'completed', work_units: [{ verdict: 'yes', reviews: 2 }] });
    await late.until({ status: 'failed', exception: { code: 'deadline_passed' } });
    await unanswered.until({ status: 'halted', steps: [{ outcome: 'timeout' }] });
    expect(await handedOn.asked('thens[0].on_timeout[0]')).toMatchObject({
      title: 'Anyone?',
      status: 'pending',
    });
  });
}
