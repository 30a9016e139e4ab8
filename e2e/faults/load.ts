import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { EMAIL } from '../support/index.js';
import type { Deployment, TestProject } from '../support/index.js';
import { sha256, signature } from '../workflows/support.js';
import type { Client } from './client.js';
import type { History } from './history.js';
import { Random } from './random.js';
import type { Receivers } from './receivers.js';

const PASSPHRASE = 'a passphrase for the fault suite alone';
const AGENTS = ['first', 'second', 'third'];
const WORKFLOW = `new workflow "checked" v1
  then call "webhook_call"
    work_unit (minimum_reviews=2, maximum_reviews=3, minimum_confidence=0.6, work_unit_name="draft")`;
const STEP = { template: 'email-review', assignee: { kind: 'role', role: 'reviewer' } };
const CHAIN = {
  steps: [
    { id: 'lead', ...STEP },
    { id: 'peers', ...STEP, quorum: { required: 2, seats: 3 } },
  ],
};
const POLL_MS = 200;

/** Agents and reviewers at work: plain reviews, chains and workflows. */
export class Load {
  private reviewers: string[] = [];
  private stopping = false;
  private readonly tasks = new Set<Promise<unknown>>();
  private readonly invitations = new Map<string, number>();

  constructor(
    private readonly deployment: Deployment,
    private readonly project: TestProject,
    private readonly client: Client,
    private readonly receivers: Receivers,
    private readonly history: History,
  ) {
    receivers.onRound = (path, callbackUrl) => this.track(this.answerRound(path, new URL(callbackUrl)));
  }

  async prepare() {
    const { admin, key } = this.project;
    const reviewer = async (n: number) => (await key(['reviews:read', 'reviews:decide'], `r${n}`)).key;
    this.reviewers = await Promise.all([0, 1, 2, 3].map(reviewer));
    await admin.ok('POST', '/workflows', { source: WORKFLOW });
    for (const name of AGENTS) await admin.ok('POST', '/agents', { name, competencies: [] });
  }

  start(seed: string, agents: number) {
    for (let agent = 0; agent < agents; agent++) this.track(this.work(new Random(`${seed}/agent ${agent}`)));
  }

  /** Starts nothing new. What is under way goes on until `busy` is false. */
  stop() {
    this.stopping = true;
  }

  get busy() {
    return this.tasks.size > 0;
  }

  /** One request of each kind from start to end, which takes all four services. */
  probe() {
    return Promise.all(
      [this.review(['approved']), this.chain('completed'), this.workflow()].map((task) => this.track(task)),
    );
  }

  private track(task: Promise<unknown>) {
    const tracked = task
      .catch((error) => this.history.surprises.push(String(error)))
      .finally(() => this.tasks.delete(tracked));
    this.tasks.add(tracked);
    return tracked;
  }

  /** An agent waits for each result, so the load follows what the services can do. It leaves a stuck one to the checker. */
  private async work(random: Random) {
    while (!this.stopping && !this.client.signal.aborted) {
      const patience = new AbortController();
      const waited = sleep(60_000, undefined, { signal: patience.signal }).catch(() => undefined);
      await Promise.race([this.track(this.request(random.below(200))), waited]);
      patience.abort();
    }
  }

  private request(roll: number) {
    if (roll < 2) return this.workflow();
    if (roll < 6) return this.chain(roll < 5 ? 'completed' : 'rejected');
    if (roll < 10) return this.review(['approved'], { timeout: { action: 'expire', seconds: 1 } }, 950);
    if (roll < 16) return this.review(['cancelled', 'approved']);
    if (roll < 36) return this.review(['approved', 'rejected']);
    return this.review([roll % 4 ? 'approved' : 'rejected']);
  }

  private async create(path: string, body: object) {
    const request = { ...body, idempotency_key: randomUUID() };
    return (await this.client.call(this.project.agent.key, `/api/v1${path}`, request)).body;
  }

  private async read(path: string) {
    await sleep(POLL_MS);
    return (await this.client.call(this.project.agent.key, `/api/v1${path}`)).body;
  }

  /** The answers race each other, and the deadline if there is one. */
  private async review(outcomes: string[], terms = {}, thinkingMs = 0) {
    const request = { template: 'email-review', payload: EMAIL, callback_url: this.receivers.url, ...terms };
    const { id } = await this.create('/reviews', request);
    this.history.reviews.push(id);
    if (thinkingMs) await sleep(thinkingMs);
    await Promise.all(outcomes.map((outcome, reviewer) => this.answer(id, outcome, reviewer)));
    await this.receivers.hear(id);
  }

  private async answer(reviewId: string, outcome: string, reviewer: number) {
    const [key, action, body] =
      outcome === 'cancelled'
        ? [this.project.agent.key, 'cancel', {}]
        : [this.reviewers[reviewer], 'decide', { decision: outcome }];
    const { status } = await this.client.call(key, `/api/v1/reviews/${reviewId}/${action}`, body, {
      also: [409, 410],
    });
    if (status === 200) this.history.answers.push({ reviewId, outcome });
  }

  private async chain(expected: 'completed' | 'rejected') {
    const { id, step_1_review_id } = await this.create('/chain-runs', {
      definition: CHAIN,
      initial_payload: EMAIL,
      callback_url: this.receivers.url,
      callback_events: ['chain.completed', 'chain.rejected', 'chain.aborted'],
    });
    this.history.chains.push({ id, expected });
    await this.answer(step_1_review_id, 'approved', 0);
    let peers;
    do peers = (await this.read(`/chain-runs/${id}`)).steps[1];
    while (peers.status !== 'active');
    const outcome = expected === 'completed' ? 'approved' : 'rejected';
    await Promise.all(
      peers.quorum.seats.map(({ review_id }, seat) => this.answer(review_id, outcome, seat + 1)),
    );
    await this.receivers.hear(id);
  }

  private async workflow() {
    const { url } = this.receivers;
    const input = { url: `${url}/producer`, reviewer_url: `${url}/reviewer`, secret: PASSPHRASE };
    const { instance_uuid: id } = await this.create('/workflows/checked/runs', { input });
    this.history.workflows.push(id);
    while ((await this.read(`/workflow-runs/${id}`)).status === 'running');
  }

  private async answerRound(role: string, { pathname, search }: URL) {
    let words = {};
    if (role === '/reviewer') {
      const earlier = this.invitations.get(pathname) ?? 0;
      this.invitations.set(pathname, earlier + 1);
      words = { answer: 'yes', agent_name_sha256: sha256(AGENTS[earlier]) };
    }
    const sign = (body: string) => {
      const timestamp = String(Math.floor(this.deployment.now() / 1000));
      return {
        'x-autopoetic-timestamp': timestamp,
        'x-autopoetic-signature': signature(PASSPHRASE, timestamp, body),
      };
    };
    await this.client.call(this.project.agent.key, pathname + search, words, { sign });
  }
}
