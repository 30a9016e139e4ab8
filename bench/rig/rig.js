import { randomBytes } from 'node:crypto';
import { fileURLToPath } from 'node:url';
import { createDatabase, eventually, freePort, startNats, temporaryFolder } from '@countersign/testing';
import pg from 'pg';
import { Rest, webhookReceiver } from './http.js';
import { COUNTERSIGN, Program } from './program.js';

const SERVICES = ['review-api', 'delivery-worker', 'chain-orchestrator', 'decision-engine'];
const BASELINE = fileURLToPath(new URL('../baseline-server.js', import.meta.url));

/** Starts what one scenario needs, on empty data, and stops it all afterwards. */
export class Rig {
  #started = [];

  constructor(postgres) {
    this.postgres = postgres;
  }

  /** The four services as separate processes, on PostgreSQL and NATS. */
  async services({ clockBehindMs, ...settings } = {}) {
    const nats = await startNats();
    this.#started.push(nats);
    return this.#product(SERVICES, {
      DATABASE_URL: await this.#database(settings),
      NATS_URL: nats.url,
      NODE_OPTIONS:
        clockBehindMs &&
        `--import=data:text/javascript,{const{now}=Date;Date.now=()=>now()-${clockBehindMs}}`,
      COUNTERSIGN_MASTER_KEY: randomBytes(32).toString('base64'),
    });
  }

  /** What `countersign start` runs with no settings. */
  embedded() {
    return this.#product([undefined], { COUNTERSIGN_DATA_DIR: temporaryFolder() });
  }

  async baseline(settings) {
    const env = { DATABASE_URL: await this.#database(settings), PORT: await freePort() };
    const program = new Program('baseline', [BASELINE], env);
    this.#started.push(program);
    await program.start();
    const rest = new Rest(program.url, 'none');
    return { agent: rest, reviewer: rest, hook: await webhookReceiver(), settle: () => undefined };
  }

  async stop() {
    for (const started of this.#started.splice(0).reverse()) await started.stop();
  }

  async #database({ commitDelayMs } = {}) {
    const url = await createDatabase(this.postgres.url);
    if (commitDelayMs) {
      const alter = `alter database ${new URL(url).pathname.slice(1)} set`;
      await execute(url, `${alter} commit_delay = ${commitDelayMs * 1000}; ${alter} commit_siblings = 0`);
    }
    return url;
  }

  async #product(names, storage) {
    const ports = await Promise.all(names.map(() => freePort()));
    const env = {
      ...storage,
      GRPC_PORT: await freePort(),
      COUNTERSIGN_ADMIN_KEY: randomBytes(24).toString('hex'),
      COUNTERSIGN_CALLBACK_ALLOW: '127.0.0.1',
      COUNTERSIGN_RATE_LIMIT: '0',
      COUNTERSIGN_PUBLIC_URL: `http://127.0.0.1:${ports[0]}`,
    };
    const programs = names.map(
      (name, at) =>
        new Program(name ?? 'embedded', [COUNTERSIGN, 'start', ...(name ? [name] : [])], {
          ...env,
          PORT: ports[at],
        }),
    );
    this.#started.push(...programs);
    await Promise.all(programs.map((program) => program.start()));
    const [gateway] = programs;
    const admin = new Rest(gateway.url, env.COUNTERSIGN_ADMIN_KEY);
    const issue = async (name, scopes) =>
      new Rest(gateway.url, (await admin.post('settings/api-keys', { name, scopes })).key);
    return {
      env: { ...env, NODE_OPTIONS: undefined },
      query: (statement) => execute(env.DATABASE_URL, statement),
      programs,
      gateway,
      admin,
      agent: await issue('agent'),
      reviewer: await issue('reviewer', ['reviews:read', 'reviews:decide']),
      hook: await webhookReceiver(),
      /** Waits until every service has caught up, so that one measure does not pay for the last one's work. */
      settle: () =>
        eventually(
          async () => {
            const { consumers, pending } = await admin.get('webhooks/health');
            if (pending > 0 || consumers.some(({ lag }) => lag > 0))
              throw new Error('The services are still behind.');
          },
          { timeoutMs: 600_000 },
        ),
    };
  }
}

export async function execute(url, statement) {
  const client = new pg.Client(url);
  await client.connect();
  return client.query(statement).finally(() => client.end());
}
