import { createHash, createHmac, randomBytes } from 'node:crypto';
import { SCOPES } from '@countersign/contracts';
import type { mailbox } from '../people/mailbox.js';
import { newEmail, person, template } from '../people/support.js';
import { Api, EMAIL, eventually } from '../support/index.js';
import type { Deployment, Received, Receiver, TestProject } from '../support/index.js';
import type { Contract } from './contract.js';

/** What the suites in this folder share. */
export interface Stage {
  deployment: Deployment;
  contract: Contract;
  /** Answers 200 to every project's callbacks. */
  hook: Receiver;
  mail: Awaited<ReturnType<typeof mailbox>>;
}

export const unique = (prefix: string) => `${prefix}-${randomBytes(6).toString('hex')}`;

export const step = (id: string, more = {}) => ({
  id,
  template: 'email-review',
  assignee: { kind: 'role', role: 'reviewer' },
  ...more,
});

export const workflowSource = (name: string) => `new workflow "${name}" v1
  then call "webhook_call" (url_key="url") as "draft"
       work_unit (minimum_reviews=1, minimum_confidence=0.5, maximum_reviews=3)
       until state result_ready == true`;

/** A fresh project with one key for each scope, and quick ways to bring things into a given state. */
export class World {
  readonly passphrase = randomBytes(24).toString('hex');
  private signedIn?: ReturnType<typeof person>;

  constructor(
    readonly stage: Stage,
    readonly project: TestProject,
    readonly keys: Record<string, Api> = {},
  ) {}

  static async create(stage: Stage) {
    const project = await stage.deployment.project();
    const keys = await Promise.all(SCOPES.map(async (scope) => [scope, await project.key([scope])]));
    return new World(stage, project, Object.fromEntries(keys));
  }

  get admin() {
    return this.project.admin;
  }

  get hookUrl() {
    return `${this.stage.hook.url}/${this.project.id}`;
  }

  /** One signed-in reviewer, for as long as nothing ends the session. */
  reviewer() {
    return (this.signedIn ??= person(this.project));
  }

  invitation() {
    return this.admin.ok('POST', '/settings/people', { email: newEmail() });
  }

  template(settings = {}) {
    return template(this.project, settings).then((slug) => this.admin.ok('GET', `/templates/${slug}`));
  }

  /** A review's id. `settings` gives it a template of its own. */
  async pending(request = {}, settings?: object): Promise<string> {
    const own = settings && { template: await template(this.project, settings) };
    return (await this.keys['reviews:create'].submit({ callback_url: this.hookUrl, ...own, ...request })).id;
  }

  /** A review's id, after one act by the deciding key. */
  async after(act: string, body?: object, id: string | Promise<string> = this.pending()) {
    await this.keys['reviews:decide'].ok('POST', `/reviews/${await id}/${act}`, body);
    return id;
  }

  approved() {
    return this.after('decide', { decision: 'approved', edited_payload: { subject: 'Edited' } });
  }

  sentBack() {
    return this.after('retry', { feedback: 'Shorter.' });
  }

  monitored(request = {}) {
    const terms = { oversight: 'monitoring', irreversibility: 'reversible', timeout: { seconds: 86_400 } };
    return this.pending({ ...terms, ...request }, { allow_monitoring: true });
  }

  chain(steps = [step('first'), step('second')]) {
    const request = { definition: { steps }, initial_payload: EMAIL, callback_url: this.hookUrl };
    return this.keys['reviews:create'].ok('POST', '/chain-runs', request);
  }

  async delivery() {
    const id = await this.approved();
    return eventually(async () => {
      const [delivery] = await this.admin.deliveries(`review_id=${id}&status=delivered`);
      return delivery.id;
    });
  }

  async subscription(events?: string[]) {
    return (await this.admin.ok('POST', '/webhooks/subscriptions', { url: this.hookUrl, events })).id;
  }

  async link(request = {}) {
    const id = await this.pending({}, { enable_review_links: true });
    return this.keys['reviews:share'].ok('POST', `/reviews/${id}/token`, request);
  }

  /** A protected link whose code has been emailed. */
  async codedLink() {
    const recipient_email = newEmail('signer');
    const { token } = await this.link({ recipient_email, require_code: true });
    await new Api(this.admin.url).ok('POST', `/links/${token}/code`);
    const { text } = await this.stage.mail.got(recipient_email, 'Your code');
    return { token, code: /code is (\d{6})/.exec(text!)![1] };
  }

  async note() {
    const attachments = [{ target_kind: 'review', target_id: await this.pending() }];
    return this.keys['notes:write'].ok('POST', '/notes', {
      body: 'Seen before.',
      tags: ['seen'],
      attachments,
    });
  }

  async workflow() {
    return (await this.admin.ok('POST', '/workflows', { source: workflowSource(unique('w')) })).name;
  }

  get runInput() {
    return { url: this.hookUrl, reviewer_url: this.hookUrl, secret: this.passphrase };
  }

  async run(): Promise<string> {
    const path = `/workflows/${await this.workflow()}/runs`;
    return (await this.keys['workflows:run'].ok('POST', path, { input: this.runInput })).instance_uuid;
  }

  async agent(): Promise<string> {
    const agent = await this.admin.ok('POST', '/agents', {
      name: unique('agent'),
      competencies: ['editing'],
    });
    return agent.agent_name_sha256;
  }

  /** The `callback_url` of a run's nth call, counted from 1. */
  round(run: string, nth = 1) {
    const isCall = ({ body }: Received) => body.instance_uuid === run;
    return eventually(() => new URL(this.stage.hook.requests.filter(isCall)[nth - 1].body.callback_url));
  }

  sign = (body: string | Buffer = '') => {
    const timestamp = `${Math.floor(this.stage.deployment.now() / 1000)}`;
    const mac = createHmac('sha256', createHash('sha256').update(this.passphrase).digest());
    const signature = mac.update(`${timestamp}\n`).update(body).digest('hex');
    return { 'x-autopoetic-timestamp': timestamp, 'x-autopoetic-signature': signature };
  };

  /** Answers a run's call with the work, and its first invitation with this agent's yes. */
  async review(run: string, agent_name_sha256: string) {
    const answers = [{ work_unit_name: 'draft' }, { answer: 'yes', agent_name_sha256 }];
    for (const [index, words] of answers.entries()) {
      const body = JSON.stringify(words);
      const url = await this.round(run, index + 1);
      await new Api(url.origin, undefined, this.sign(body)).ok('POST', `~${url.pathname}${url.search}`, body);
    }
  }

  /** A work unit that has had one answer weighed. */
  async workUnit(): Promise<{ id: string; instance_uuid: string }> {
    const [run, agent] = await Promise.all([this.run(), this.agent()]);
    await this.review(run, agent);
    return eventually(async () => {
      const { items } = await this.admin.ok('GET', `/work-units?instance_uuid=${run}`);
      expect(items).toMatchObject([{ reviews: 1 }]);
      return items[0];
    });
  }
}
