import fc from 'fast-check';
import type { mailbox } from '../people/mailbox.js';
import { person } from '../people/support.js';
import { Api, eventually, receiver } from '../support/index.js';
import type { Deployment, Receiver, ServiceName } from '../support/index.js';
import { PEOPLE_SCENARIOS } from './people-scenarios.js';
import { REVIEW_SCENARIOS } from './scenarios.js';
import { setUpWorkflows, WORKFLOW_SCENARIOS } from './workflow-scenarios.js';

export type Scenarios = Record<string, (world: World) => Promise<unknown>>;

/** Between them, these cause every type of event. Any number can run at once. */
const SCENARIOS = { ...REVIEW_SCENARIOS, ...PEOPLE_SCENARIOS, ...WORKFLOW_SCENARIOS };

export const ALL_SERVICES: ServiceName[] = [
  'review-api',
  'delivery-worker',
  'chain-orchestrator',
  'decision-engine',
];

const WORKERS = 4;
const FIELDS = [
  { name: 'payee', type: 'text', editable: true },
  { name: 'amount', type: 'number', editable: true },
];
const ACTIONS = [
  { id: 'approve', label: 'Approve', kind: 'decision', decision_value: 'approved' },
  { id: 'reject', label: 'Reject', kind: 'decision', decision_value: 'rejected' },
  { id: 'request_changes', label: 'Request changes', kind: 'iteration' },
  { id: 'flag', label: 'Flag', kind: 'side_effect' },
];

export interface World {
  deployment: Deployment;
  mail: Awaited<ReturnType<typeof mailbox>>;
  admin: Api;
  agent: Api;
  reviewers: Api[];
  /** A signed-in person. */
  member: Api;
  /** It answers 500 under `/down`. */
  hook: Receiver;
  pick<T>(choices: T[]): T;
}

/** Runs every scenario, and `extra` more, in the first project. The seed gives their order and their choices. */
export async function runWorkload(deployment: Deployment, mail: World['mail'], seed: number, extra: number) {
  const cast = { ...(await setUp(deployment)), deployment, mail };
  await setUpWorkflows(cast);
  const names = Object.keys(SCENARIOS);
  const [more] = fc.sample(fc.array(fc.constantFrom(...names), { minLength: extra, maxLength: extra }), {
    seed,
    numRuns: 1,
  });
  const all = [...names, ...more];
  const [order] = fc.sample(fc.shuffledSubarray(all, { minLength: all.length }), { seed, numRuns: 1 });
  const queue = order.entries();
  const work = async () => {
    for (const [turn, name] of queue) {
      const rolls = fc.sample(fc.noBias(fc.nat()), { seed: seed + turn, numRuns: 50 });
      const pick = (choices) => choices[rolls.pop()! % choices.length];
      await SCENARIOS[name]({ ...cast, pick }).catch((cause) =>
        Promise.reject(new Error(`${name}: ${cause}`, { cause })),
      );
    }
  };
  await Promise.all(Array.from({ length: WORKERS }, work));
  await settle(deployment);
  return cast;
}

async function setUp({ operator: admin, url }: Deployment) {
  const key = async (name, scopes?) =>
    new Api(url, (await admin.ok('POST', '/settings/api-keys', { name, scopes })).key);
  const hook = await receiver();
  hook.respond = (response, { path }) => response.writeHead(path.includes('/down') ? 500 : 200).end();
  const template = {
    name: 'Payment',
    fields: FIELDS,
    actions: ACTIONS,
    allow_monitoring: true,
    enable_review_links: true,
  };
  await admin.ok('POST', '/templates', { slug: 'payment', ...template });
  await admin.ok('POST', '/templates', { slug: 'undoable', ...template, undo_seconds: 600 });
  const reviewers = await Promise.all(
    [0, 1, 2].map((n) => key(`reviewer-${n}`, ['reviews:read', 'reviews:decide'])),
  );
  return { admin, agent: await key('agent'), reviewers, member: await person({ admin }), hook };
}

/** Moves the clock until the short deadlines and all retries have run out. */
async function settle(deployment: Deployment) {
  const { operator } = deployment;
  await deployment.advance(3600);
  const total = async (path) => (await operator.ok('GET', path)).total;
  await eventually(async () => {
    if ((await total('/webhooks/deliveries?status=pending')) > 0) await deployment.advance(200);
    expect(await total('/reviews?status=pending&template=undoable')).toBe(0);
    expect(await total('/webhooks/deliveries?status=pending')).toBe(0);
    expect(await total('/audit?action=review.veto_delivery_failed')).toBe(
      await total('/reviews?decision=vetoed'),
    );
  });
}
