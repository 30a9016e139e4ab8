import { eventually } from '@countersign/testing';
import { call, flow, GATED, UNGATED, withWorkflow } from './support.js';

const ESCALATING = flow(
  call('minimum_reviews=2', 'until state result_ready == true or no_answers >= 1'),
  'on halt { then ask "Fit to publish?" (priority="high") then continue }',
  UNGATED,
);

export function asking(deployment) {
  test.concurrent.each([
    ['approved', 'yes', { status: 'running', current_step_id: 'thens[1]' }],
    ['rejected', 'no', { status: 'rejected' }],
  ])(
    'a halt escalates to a person, who has %s it: that is the work’s outcome',
    async (decision, truth, after) => {
      const { agent, reviewer, start } = await withWorkflow(deployment, ESCALATING);
      const run = await start();
      await run.produce();
      await run.review('ada', 'no');
      const review = await run.asked('thens[0].on_halt[0]');
      expect(review).toMatchObject({
        status: 'pending',
        title: 'Fit to publish?',
        priority: 'high',
        metadata: { instance_uuid: run.id, work_unit_name: 'draft-1' },
      });
      await reviewer.decide(review.id, decision);
      const [{ id }] = (await run.until(after)).work_units;
      await eventually(async () =>
        expect(await agent.ok('GET', `/work-units/${id}`)).toMatchObject({
          status: 'halted',
          outcome: { truth, source: 'escalation', calibrates: false },
        }),
      );
    },
  );

  test.concurrent('whoever starts a run cannot answer its question', async () => {
    const { admin, reviewer } = await withWorkflow(deployment, flow('then ask "Go?" payload {"n": 1}'));
    const { steps, instance_uuid } = await admin.ok('POST', '/workflows/flow/runs', {});
    const review = await eventually(() => admin.review(steps[0].review_id));
    expect(review.payload).toEqual({ n: 1 });
    expect(await admin.refusal('POST', `/reviews/${review.id}/decide`, { decision: 'approved' })).toBe(
      '403 self_review',
    );
    // A run cannot act on a request for changes.
    expect((await reviewer.call('POST', `/reviews/${review.id}/retry`, { feedback: 'Again.' })).status).toBe(
      400,
    );
    await reviewer.decide(review.id);
    await eventually(async () =>
      expect(await admin.ok('GET', `/workflow-runs/${instance_uuid}`)).toMatchObject({ status: 'completed' }),
    );
  });

  test.concurrent(
    'cancelling a run withdraws its question, and cancelling the question fails the run',
    async () => {
      const { agent, start } = await withWorkflow(deployment, flow('then ask "Go?"'));
      const [first, second] = await Promise.all([start(), start()]);
      await agent.ok('POST', `/workflow-runs/${first.id}/cancel`);
      const withdrawn = await agent.wait((await first.asked('thens[0]')).id);
      expect(withdrawn).toMatchObject({ status: 'expired', closed_reason: 'cancelled' });
      await agent.ok('POST', `/reviews/${(await second.asked('thens[0]')).id}/cancel`);
      await second.until({ status: 'failed', exception: { code: 'review_cancelled' } });
    },
  );

  test.concurrent(
    'a question that its template cannot take stops the run, as early as can be known',
    async () => {
      const source = flow('then ask "Pay?" (template="payment") payload {"amount": "lots"}');
      const { admin, agent, start } = await withWorkflow(deployment, source);
      expect(await agent.refusal('POST', '/workflows/flow/runs', {})).toBe('422 template_not_found');
      await admin.ok('POST', '/templates', {
        slug: 'payment',
        name: 'Payment',
        fields: [{ name: 'amount', type: 'number' }],
      });
      await (
        await start()
      ).until({ status: 'failed', exception: { message: expect.stringContaining('amount') } });
    },
  );

  test.concurrent('a spot check blocks nothing, hides the verdict, and calibrates', async () => {
    const { admin, agent, reviewer, start } = await withWorkflow(deployment, flow(GATED));
    await admin.ok('PATCH', '/spot-checks', { rate: 1 });
    const check = async () => {
      const run = await start();
      await run.produce();
      for (const name of ['ada', 'bo']) await run.review(name, 'yes');
      const [{ id }] = (await run.until({ status: 'completed' })).work_units;
      const unit = () => agent.ok('GET', `/work-units/${id}`);
      return {
        id,
        unit,
        review: await eventually(async () => agent.review((await unit()).spot_check.review_id)),
      };
    };
    const [decided, overtaken] = await Promise.all([check(), check()]);
    expect(decided.review).toMatchObject({ status: 'pending', priority: 'low' });
    expect(decided.review.payload).toEqual({ work_unit_name: 'draft-1', workflow: 'flow' });

    // An agent that could withdraw the checks on its own work could choose the sample.
    expect((await agent.call('POST', `/reviews/${decided.review.id}/cancel`)).status).toBe(403);
    await reviewer.decide(decided.review.id, 'rejected');
    await eventually(async () =>
      expect((await decided.unit()).outcome).toMatchObject({
        truth: 'no',
        source: 'spot_check',
        calibrates: true,
      }),
    );
    await admin.ok('POST', `/work-units/${overtaken.id}/outcome`, { truth: 'yes' });
    expect(await agent.wait(overtaken.review.id)).toMatchObject({
      status: 'expired',
      closed_reason: 'cancelled',
    });
  });
}
