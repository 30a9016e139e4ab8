import { eventually } from '@countersign/testing';
import {
  call,
  example,
  flow,
  GATED,
  nthRound,
  outcome,
  sha256,
  signature,
  UNGATED,
  withWorkflow,
} from './support.js';

const decisions = ({ steps }) => steps[0].rounds.slice(1).map(({ evaluation }) => evaluation.decision);

export function reviewing(deployment) {
  test.concurrent('the guide’s example resolves after two yeses, one round at a time', async () => {
    const { agent, start } = await withWorkflow(deployment, example('reviewed-publish'));
    const run = await start();
    await run.produce();
    await run.until({ steps: [{ rounds: [{ role: 'producer' }, { role: 'reviewer', answer: null }] }] });
    const first = await run.review('ada', 'yes');
    const second = await run.review('bo', 'yes');
    const done = await run.until({ status: 'completed', exception: null });

    const [unit] = done.work_units;
    expect(unit).toMatchObject({ name: 'draft-1', verdict: 'yes', reviews: 2 });
    expect(unit.confidence).toBeGreaterThanOrEqual(0.8);
    expect(decisions(done)).toEqual(['continue', 'resolve']);
    expect(await agent.ok('GET', `/work-units/${unit.id}`)).toMatchObject({
      status: 'resolved',
      confidence: unit.confidence,
    });

    expect(first.body).toMatchObject({
      instance_uuid: run.id,
      template_name: 'reviewed_publish',
      step_id: 'thens[0]',
    });
    expect(first.body.payload).toEqual({
      work_unit_name: 'draft-1',
      work_unit_id: unit.id,
      minimum_reviews: 2,
      minimum_confidence: 0.8,
      maximum_reviews: 5,
      reviewer_competency_names: ['editorial'],
      producer_competency_names: ['writing'],
      producer_name_sha256: null,
      answered_by: [],
    });
    expect(second.body.payload.answered_by).toEqual([sha256('ada')]);
    const { headers, text } = second;
    expect(headers['x-autopoetic-signature']).toBe(
      signature(run.secret, headers['x-autopoetic-timestamp'], text),
    );
    expect([run.work.requests.length, run.reviews.requests.length]).toEqual([1, 2]);
  });

  test.concurrent('a wrong review is refused and recorded, and never read as an answer', async () => {
    const run = await (await withWorkflow(deployment, flow(GATED))).start();
    await run.produce();
    const invitation = await nthRound(run.reviews, 1);
    const ada = { agent_name_sha256: sha256('ada') };
    for (const [words, code] of [
      [{ ...ada, comment: 'yes, looks good' }, 'missing_answer'],
      [{ ...ada, answer: 'Yes' }, 'invalid_answer'],
      [{ ...ada, answer: true }, 'invalid_answer'],
      [{ ...ada, answer: ['yes'] }, 'invalid_answer'],
      [{ answer: 'yes' }, 'missing_agent'],
      [{ answer: 'yes', agent_name_sha256: sha256('stranger') }, 'agent_not_registered'],
      [`{"answer":"no","answer":"yes","agent_name_sha256":"${sha256('ada')}"}`, 'invalid_callback'],
    ]) {
      expect(outcome(await run.post(invitation, words))).toBe(`422 ${code}`);
      expect(await run.read()).toMatchObject({ status: 'running', exception: { code } });
    }
    await run.review('ada', 'yes', { agent_name_sha256: sha256('ada').toUpperCase() });
    await run.until({ exception: null, work_units: [{ reviews: 1, verdict: null }] });
  });

  test.concurrent('of racing answers to one round, one counts', async () => {
    const run = await (await withWorkflow(deployment, flow(GATED))).start();
    await run.produce();
    const invitation = await nthRound(run.reviews, 1);
    const answers = ['yes', 'no', 'yes', 'no', 'yes', 'no'];
    const replies = await Promise.all(
      answers.map((answer) => run.post(invitation, { answer, agent_name_sha256: sha256('ada') })),
    );
    const { steps } = await run.until({ work_units: [{ reviews: 1 }] });
    const winner = steps[0].rounds[1].answer;
    expect(replies.map(outcome)).toEqual(
      answers.map((answer) => (answer === winner ? '200' : '409 round_already_answered')),
    );
    expect(replies.filter(({ body }) => body.repeated === false)).toHaveLength(1);
    expect(steps[0].rounds).toHaveLength(3);
  });

  test.concurrent(
    'a repeated reviewer and the producer use up rounds, add nothing, and halt the run',
    async () => {
      const source = flow(call('minimum_reviews=2, minimum_confidence=0.5, maximum_reviews=3'), UNGATED);
      const run = await (await withWorkflow(deployment, source)).start();
      await run.produce({ work_unit_name: 'draft-1', agent_name_sha256: sha256('writer') });
      for (const agent of ['ada', 'ada']) await run.review(agent, 'yes');
      const { body } = await run.review('writer', 'yes');
      expect(body.payload).toMatchObject({
        answered_by: [sha256('ada')],
        producer_name_sha256: sha256('writer'),
      });
      const halted = await run.until({ status: 'halted', work_units: [{ verdict: null, reviews: 1 }] });
      expect(decisions(halted)).toEqual(['continue', 'continue', 'halt']);
      expect(halted.steps).toHaveLength(1);
    },
  );

  test.concurrent('a no rejects the run, and later steps never run', async () => {
    const run = await (await withWorkflow(deployment, flow(GATED, UNGATED))).start();
    await run.produce();
    for (const agent of ['ada', 'bo']) await run.review(agent, 'no');
    await run.until({ status: 'rejected', steps: [{ outcome: 'no' }], work_units: [{ verdict: 'no' }] });
  });

  test.concurrent('a no takes its authored branch', async () => {
    const run = await (
      await withWorkflow(deployment, flow(`${GATED} on no { ${UNGATED} then end completed }`))
    ).start();
    await run.produce();
    for (const agent of ['ada', 'bo']) await run.review(agent, 'no');
    expect((await run.produce()).body.step_id).toBe('thens[0].on_no[0]');
    await run.until({ status: 'completed' });
  });

  test.concurrent('disagreement adds a review, and a refused invitation fails the step', async () => {
    const { agent, start } = await withWorkflow(deployment, flow(GATED));
    const run = await start();
    run.reviews.respond = (response, { body }) =>
      response.writeHead(body.payload.answered_by.length < 2 ? 200 : 429).end();
    await run.produce();
    await run.review('ada', 'yes');
    await run.review('bo', 'no');
    const { steps, work_units } = await run.until({
      status: 'failed',
      exception: { code: 'call_refused', message: expect.stringMatching(/review service.*429/) },
    });
    expect(steps[0].rounds[2].evaluation.decision).toBe('add_review');
    await eventually(async () =>
      expect(await agent.ok('GET', `/work-units/${work_units[0].id}`)).toMatchObject({ status: 'abandoned' }),
    );
  });
}
