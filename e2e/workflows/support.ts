import { createHash, createHmac, randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { eventually } from '@countersign/testing';
import { Api } from '../support/api.js';
import { Receiver } from '../support/receiver.js';

export const example = (name) =>
  readFileSync(new URL(`../../examples/workflows/${name}.workflow`, import.meta.url), 'utf8');

export const sha256 = (text) => createHash('sha256').update(text).digest('hex');
export const flow = (...steps) => `new workflow "flow" v1\n${steps.join('\n')}`;
export const call = (settings, clauses = '') => `then call "webhook_call" work_unit (${settings}) ${clauses}`;
export const UNGATED = call('minimum_reviews=0');
export const GATED = call('minimum_reviews=2, minimum_confidence=0.8');

/** The guide's recipe, written apart from the code that it checks. */
export function signature(passphrase, timestamp, body) {
  const key = createHash('sha256').update(passphrase).digest();
  return createHmac('sha256', key).update(`${timestamp}\n${body}`).digest('hex');
}

export const outcome = ({ status, body }) => (body.error ? `${status} ${body.error.code}` : `${status}`);

const services = [];
afterAll(() => services.forEach((service) => service.stop()));

/** A project of its own with this workflow and four registered agents. */
export async function withWorkflow(deployment, source, { agents = ['ada', 'bo', 'cy', 'writer'] } = {}) {
  const project = await deployment.project();
  const { name } = await project.admin.ok('POST', '/workflows', { source });
  await Promise.all(
    agents.map((name) => project.admin.ok('POST', '/agents', { name, competencies: ['editorial'] })),
  );
  if (agents.length > 0) await project.admin.ok('PATCH', '/spot-checks', { rate: 0 });
  const prepare = () => new TestRun(deployment, project.agent, name).listen();
  return { ...project, prepare, start: async (request?) => (await prepare()).start(request) };
}

/** One run, with the user's work and review services. */
export class TestRun {
  readonly secret = randomBytes(32).toString('hex');
  readonly work = new Receiver();
  readonly reviews = new Receiver();
  id = '';
  private produced = 0;
  private reviewed = 0;

  constructor(
    private readonly deployment,
    private readonly api,
    private readonly name,
  ) {}

  get input() {
    return { url: this.work.url, reviewer_url: this.reviews.url, secret: this.secret };
  }

  async listen() {
    services.push(...(await Promise.all([this.work.start(), this.reviews.start()])));
    return this;
  }

  async start(request = {}) {
    const run = await this.api.ok('POST', `/workflows/${this.name}/runs`, { input: this.input, ...request });
    this.id = run.instance_uuid;
    return this;
  }

  read() {
    return this.api.ok('GET', `/workflow-runs/${this.id}`);
  }

  until(expected) {
    return eventually(async () => {
      const run = await this.read();
      expect(run).toMatchObject(expected);
      return run;
    });
  }

  /** Posts a signed callback for a call that one of the services got. */
  post(
    received,
    words,
    { secret = this.secret, age = 0, url = received.body.callback_url, headers = {} } = {},
  ) {
    const body = typeof words === 'string' ? words : JSON.stringify(words);
    const timestamp = Math.floor(this.deployment.now() / 1000) - age;
    return new Api(url).call('POST', '~', body, {
      'X-Autopoetic-Timestamp': `${timestamp}`,
      'X-Autopoetic-Signature': signature(secret, timestamp, body),
      ...headers,
    });
  }

  /** Answers the work service's next call, and returns that call. */
  async produce(words: object = { work_unit_name: 'draft-1' }) {
    const received = await nthRound(this.work, ++this.produced);
    expect(outcome(await this.post(received, words))).toBe('200');
    return received;
  }

  /** Answers the next invitation, and returns it. */
  async review(agent, answer, more = {}) {
    const received = await nthRound(this.reviews, ++this.reviewed);
    const words = { answer, agent_name_sha256: sha256(agent), ...more };
    expect(outcome(await this.post(received, words))).toBe('200');
    return received;
  }

  /** The review that this step has opened. */
  asked(stepId) {
    return eventually(async () => {
      const step = (await this.read()).steps.find(({ step_id }) => step_id === stepId);
      return this.api.review(step.review_id);
    });
  }
}

/** A call may come twice, as after a crash, so rounds are told apart by their callback URLs. */
export function nthRound(service, nth) {
  return eventually(() => {
    const rounds = new Map(service.requests.map((request) => [request.body.callback_url, request]));
    expect(rounds.size).toBeGreaterThanOrEqual(nth);
    return [...rounds.values()][nth - 1];
  });
}
