import { randomBytes } from 'node:crypto';
import { createDatabase, freePort, startNats } from '@countersign/testing';
import type { NatsServer } from '@countersign/testing';
import { Api } from './api.js';
import { blankDataFolder } from './data-folder.js';
import { Server } from './server.js';

export const MODES = ['one process', 'services'] as const;
export type Mode = (typeof MODES)[number];
export type ServiceName = 'review-api' | 'delivery-worker' | 'chain-orchestrator' | 'decision-engine';

export interface DeploymentOptions {
  /** As separate services: which to run. Name one twice for two replicas. */
  services?: ServiceName[];
  env?: Record<string, string | undefined>;
}

/** A fresh project, with a key for each usual part. */
export interface TestProject {
  id: string;
  admin: Api;
  agent: Api;
  reviewer: Api;
  /** Signs webhooks. */
  secret: string;
  /** Signs the agent's `/v1` callbacks. */
  agentSecret: string;
  key(scopes?: string[], name?: string): Promise<Api>;
}

/** Countersign as real processes on loopback: on PGlite, or on PostgreSQL and NATS. */
export class Deployment {
  servers: Server[] = [];
  env: Record<string, string | undefined> = {};
  nats?: NatsServer;
  readonly adminKey = randomBytes(24).toString('hex');
  private readonly clock = { offset: 0 };

  constructor(
    readonly mode: Mode,
    private readonly options: DeploymentOptions = {},
  ) {}

  async start() {
    const apart = this.mode === 'services';
    this.nats = apart ? await startNats() : undefined;
    const names = apart ? (this.options.services ?? ['review-api', 'delivery-worker']) : [undefined];
    const ports = await Promise.all(names.map(() => freePort()));
    this.env = {
      COUNTERSIGN_ADMIN_KEY: this.adminKey,
      COUNTERSIGN_CALLBACK_ALLOW: '127.0.0.1',
      COUNTERSIGN_RATE_LIMIT: '0',
      COUNTERSIGN_PUBLIC_URL: `http://127.0.0.1:${ports[apart ? names.indexOf('review-api') : 0]}`,
      ...(apart
        ? {
            DATABASE_URL: await createDatabase(),
            NATS_URL: this.nats?.url,
            COUNTERSIGN_MASTER_KEY: randomBytes(32).toString('base64'),
          }
        : { COUNTERSIGN_DATA_DIR: await blankDataFolder() }),
      ...this.options.env,
    };
    this.servers = names.map((name, index) => new Server(name, ports[index], this.env, this.clock));
    await Promise.all(this.servers.map((server) => server.start()));
    return this;
  }

  async stop() {
    await Promise.all(this.servers.map((server) => server.stop()));
    await this.nats?.stop();
  }

  /** The processes that run this service. In one process, that is the only one. */
  running(service: ServiceName) {
    return this.servers.filter((server) => (server.service ?? service) === service);
  }

  get url() {
    return this.running('review-api')[0].url;
  }

  /** The first project's administrator. */
  get operator() {
    return new Api(this.url, this.adminKey);
  }

  get output() {
    return this.servers.map((server) => server.output).join('');
  }

  /** What the servers' clock says. */
  now() {
    return Date.now() + this.clock.offset;
  }

  /** Moves the servers' clock forward, for good. Timers notice within their half-second poll. */
  async advance(seconds: number) {
    this.clock.offset += Math.round(seconds * 1000);
    await Promise.all(this.servers.map((server) => server.syncClock()));
  }

  /** SIGKILL, then a start on the same data. */
  async crash(servers = this.servers) {
    await Promise.all(servers.map((server) => server.stop()));
    await Promise.all(servers.map((server) => server.start()));
  }

  async project(): Promise<TestProject> {
    const { id, admin_key } = await this.operator.ok('POST', '/projects', {
      name: `p-${randomBytes(6).toString('hex')}`,
    });
    const admin = new Api(this.url, admin_key.key);
    const issue = (scopes?: string[], name = 'key') =>
      admin.ok('POST', '/settings/api-keys', { name, scopes });
    const key = async (scopes?: string[], name?: string) =>
      new Api(this.url, (await issue(scopes, name)).key);
    const [agent, reviewer, { secret }] = await Promise.all([
      issue(undefined, 'agent'),
      key(['reviews:read', 'reviews:decide'], 'reviewer'),
      admin.ok('GET', '/settings/hmac-secret'),
    ]);
    return {
      id,
      admin,
      agent: new Api(this.url, agent.key),
      reviewer,
      secret,
      agentSecret: agent.callback_signing_secret,
      key,
    };
  }
}

/** Runs one deployment around the enclosing `describe`. No test may leave an error in the servers' log. */
export function deployed(mode: Mode, options?: DeploymentOptions) {
  const deployment = new Deployment(mode, options);
  beforeAll(() => deployment.start());
  afterAll(async () => {
    await deployment.stop();
    expect(deployment.output.split('\n').filter((line) => line.includes('"level":"error"'))).toEqual([]);
  });
  return deployment;
}

/** The same tests, in both ways of running. */
export function inBothModes(options: DeploymentOptions, tests: (deployment: Deployment) => void) {
  describe.each(MODES)('as %s', (mode) => tests(deployed(mode, options)));
}
