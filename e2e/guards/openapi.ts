import { Receiver, eventually } from '../support/index.js';
import { untilFailed } from '../people/support.js';
import { ROUTES } from './routes.js';
import { step, World } from './world.js';
import type { Stage } from './world.js';

/** It needs an identity provider, which the tests of single sign-on have. */
const REFUSED_HERE = 'GET /api/v1/auth/oidc/start';

export function openApiSuite(stage: Stage) {
  let world: World;
  beforeAll(async () => {
    world = await World.create(stage);
    await world.subscription(['*']);
  });

  // Lists come last, so that they have something in them.
  const isList = ({ method, params }) => Number(method === 'GET' && params.length === 0);
  const routes = ROUTES.toSorted((left, right) => isList(left) - isList(right));

  test.each(routes.map((route) => [route.name, route] as const))(
    '%s answers as described',
    async (name, route) => {
      const { responses, requestBody } = stage.contract.operations.get(name);
      const example = await route.prepare(world);
      const answer = await route.send(example);
      expect(stage.contract.faults(name, answer)).toEqual([]);
      if (name === REFUSED_HERE) return;
      expect(answer.body?.error).toBeFalsy();
      expect(responses).toHaveProperty(`${answer.status}`);
      expect(answer.body?.items).not.toEqual([]);
      if (requestBody)
        expect(
          stage.contract.departures(requestBody.content['application/json'].schema, example.body),
        ).toEqual([]);
    },
  );

  test('every described webhook is sent, and every one that is sent is as described', async () => {
    await Promise.all([reviewEvents(world), chainEvents(world), undeliveredVeto(world)]);
    const described = Object.keys(stage.contract.document.webhooks);
    const received = await eventually(() => {
      const own = stage.hook.requests.filter(({ path }) => path.endsWith(world.project.id));
      const judged = own.map((request) => stage.contract.webhook(request));
      expect(described.filter((name) => !judged.some((other) => other.name === name))).toEqual([]);
      return judged;
    });
    const faults = received.flatMap(({ name, faults }) => faults.map((fault) => `${name}: ${fault}`));
    expect([...new Set(faults)]).toEqual([]);
  });

  test('a malformed MCP message is refused as described', async () => {
    for (const body of ['{}', '[]']) {
      const answer = await world.admin.call('POST', '~/mcp', body);
      expect([answer.status, stage.contract.faults('POST /mcp', answer)]).toEqual([400, []]);
    }
  });

  test('operation ids are unique, and the page shows every operation with no broken link', async () => {
    const ids = [...stage.contract.operations.values()].map(({ operationId }) => operationId);
    expect(new Set(ids).size).toBe(ids.length);
    const { text } = await world.admin.call('GET', '/docs');
    const anchors = [...ids, 'errors', ...text.match(/(?<=href="#)[^"]+/g)!];
    expect(anchors.filter((anchor) => !text.includes(`id="${anchor}"`))).toEqual([]);
  });
}

/** Those that no route's example causes. */
async function reviewEvents(world: World) {
  const actions = ['approve', { id: 'cite', kind: 'iteration' }, { id: 'flag', kind: 'side_effect' }];
  const custom = await world.after('action', { action_id: 'flag' }, world.pending({}, { actions }));
  await world.after('action', { action_id: 'cite' }, custom);
  await world.pending({
    assignment_ladder: [0, 1].map((seconds) => ({
      actor: `r${seconds}@example.com`,
      trigger_after_seconds: seconds,
    })),
  });
  await world.pending({ timeout: { seconds: 1, action: 'auto_reject' } });
  for (const act of ['decide', 'cancel']) {
    const request = { title: 'Send?', output: { text: 'Hello' }, callback: { url: world.hookUrl } };
    const { review_id } = await world.project.agent.ok('POST', '~/v1/reviews', request);
    await world.admin.ok('POST', `/reviews/${review_id}/${act}`, {
      decision: 'approved',
      edited_payload: { text: 'Hi' },
    });
  }
}

async function chainEvents(world: World) {
  const decideFirst = (run, decision) =>
    world.after('decide', { decision, feedback: 'Why.' }, run.step_1_review_id);
  await decideFirst(await world.chain([step('only')]), 'approved');
  await decideFirst(await world.chain(), 'approved');
  await decideFirst(await world.chain(), 'rejected');
  const { id, slug } = await world.template();
  const blocked = await world.chain([step('first'), step('second', { template: slug })]);
  await world.admin.ok('DELETE', `/templates/${id}`);
  await decideFirst(blocked, 'approved');
}

async function undeliveredVeto(world: World) {
  const broken = await new Receiver().start();
  broken.answerWith(503, {}, 'Away');
  const id = await world.monitored({ callback_url: broken.url });
  await (await world.reviewer()).ok('POST', `/reviews/${id}/veto`);
  await untilFailed(world.stage.deployment, world.admin, `review_id=${id}&event_type=review.vetoed`);
  broken.stop();
}
