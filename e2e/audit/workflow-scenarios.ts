import { randomUUID } from 'node:crypto';
import { eventually } from '../support/index.js';
import { call, TestRun, UNGATED } from '../workflows/support.js';
import type { Scenarios, World } from './workload.js';

// Any two answers resolve it, whatever the model has learned.
const LENIENT = call('minimum_reviews=2, minimum_confidence=0.5, reviewer_competency_names=["editorial"]');

async function start({ admin, agent, deployment }: World, ...steps: string[]) {
  const name = `w-${randomUUID()}`;
  await admin.ok('POST', '/workflows', { source: `new workflow "${name}" v1\n${steps.join('\n')}` });
  return (await new TestRun(deployment, agent, name).listen()).start();
}

async function resolved(world: World) {
  const run = await start(world, UNGATED, LENIENT);
  for (const work_unit_name of ['outline', 'draft']) await run.produce({ work_unit_name });
  for (const name of ['ada', 'bo']) await run.review(name, world.pick(['yes', 'yes', 'no']));
  const { work_units } = await run.until({ ended_at: expect.any(String) });
  return world.admin.ok('GET', `/work-units/${work_units[1].id}`);
}

export async function setUpWorkflows({ admin }: Pick<World, 'admin'>) {
  await admin.ok('PATCH', '/spot-checks', { rate: 1, max_open: 1000 });
  for (const name of ['ada', 'bo', 'ada'])
    await admin.ok('POST', '/agents', { name, competencies: ['editorial', randomUUID()] });
}

export const WORKFLOW_SCENARIOS: Scenarios = {
  async 'resolve work, and report its outcome'(world) {
    const { id, spot_check } = await resolved(world);
    await world.admin.ok('POST', `/work-units/${id}/outcome`, { truth: world.pick(['yes', 'no']) });
    await eventually(async () =>
      expect((await world.admin.review(spot_check.review_id)).status).toBe('expired'),
    );
  },

  async 'resolve work, and spot-check it'(world) {
    const { id, spot_check } = await resolved(world);
    await eventually(() => world.reviewers[0].decide(spot_check.review_id, 'approved'));
    await eventually(async () =>
      expect((await world.admin.ok('GET', `/work-units/${id}`)).outcome).not.toBeNull(),
    );
  },

  async 'halt, and escalate to a person'(world) {
    const run = await start(
      world,
      call('minimum_reviews=2, maximum_reviews=2'),
      'on halt { then ask "Good?" then continue }',
    );
    await run.produce();
    for (const answer of ['yes', 'no']) await run.review('ada', answer);
    await world.reviewers[1].decide(
      (await run.asked('thens[0].on_halt[0]')).id,
      world.pick(['approved', 'rejected']),
    );
    await run.until({ ended_at: expect.any(String) });
  },

  async 'send a bad callback, then cancel'(world) {
    const run = await start(world, LENIENT);
    await run.post(await run.work.got(), {});
    await run.produce();
    await world.agent.ok('POST', `/workflow-runs/${run.id}/cancel`);
  },

  async 'ask a question that cannot be opened'(world) {
    const run = await start(world, 'then ask "Pay?" (template="payment") payload {"amount": "lots"}');
    await run.until({ status: 'failed' });
  },
};
