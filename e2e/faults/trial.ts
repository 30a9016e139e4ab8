import { spawnSync } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { Database } from '@countersign/event-store';
import { startPostgres, temporaryFolder } from '@countersign/testing';
import { request } from 'undici';
import { Deployment } from '../support/index.js';
import type { Api } from '../support/index.js';
import { Client } from './client.js';
import { History } from './history.js';
import type { Evidence, LoggedEvent } from './history.js';
import { Load } from './load.js';
import { Nemesis, SERVICES } from './nemesis.js';
import type { World } from './nemesis.js';
import { Random } from './random.js';
import { Receivers } from './receivers.js';
import { Wire } from './wire.js';

const COMMAND = fileURLToPath(new URL('../../bin/countersign.js', import.meta.url));
const SETTLE_SECONDS = 90;

export interface TrialOptions {
  seed: string;
  faults: number;
  /** The faults are spread over at least this many plain reviews. */
  reviews: number;
  agents: number;
  /** Breaks a guarantee on purpose, to show that the checker notices. */
  sabotage: boolean;
  progress(line: string): void;
}

/** Runs two replicas of each service under load and faults, lets them settle, and gathers the evidence. */
export async function trial(options: TrialOptions) {
  const history = new History();
  const over = new AbortController();
  const postgres = await startPostgres();
  const database = Database.connect(postgres.url, 2);
  const [wire, receivers] = [await new Wire(postgres.url).start(), await new Receivers(history).start()];
  const deployment = new Deployment('services', {
    services: [...SERVICES, ...SERVICES],
    env: { DATABASE_URL: wire.url },
  });
  let client: Client;
  try {
    await deployment.start();
    const project = await deployment.project();
    client = new Client(
      deployment.running('review-api').map(({ url }) => url),
      history,
      over.signal,
    );
    const load = new Load(deployment, project, client, receivers, history);
    await load.prepare();
    if (options.sabotage) await unguardCursors(database);
    const [{ head }] = await database.query<{ head: number }>('select max(position) as head from events');
    for (let reader = 0; reader < 2; reader++) void client.follow(project.agent.key, head);

    const world = { deployment, postgres, database, wire, receivers, load };
    const nemesis = new Nemesis(world, new Random(options.seed));
    const began = performance.now();
    const seconds = () => Math.round((performance.now() - began) / 1000);
    const keepPace = async () => {
      // The last round of faults comes after the last of the reviews that were asked for.
      const due = options.reviews * Math.min(1, nemesis.done.length / (options.faults - SERVICES.length));
      while (history.reviews.length < due && history.surprises.length === 0) await sleep(100);
      options.progress(`${seconds()} s: ${nemesis.done.length} faults, ${history.reviews.length} reviews`);
    };
    load.start(options.seed, options.agents);
    // If work stops for good, the checker still gets to say what is stuck.
    await nemesis
      .run(options.faults, keepPace)
      .catch((error) => history.surprises.push(`The faults ended early: ${error}`));
    load.stop();
    await settle(world, history);

    const evidence: Evidence = {
      ...history,
      log: await database.query<LoggedEvent>(READ_LOG, [], 0),
      parked: (await database.query('select * from parked_streams')).map((row) => JSON.stringify(row)),
      errors: [
        ...deployment.output.split('\n').filter((line) => line.includes('"level":"error"')),
        ...deaths(deployment),
      ],
      audit: await verifyAudit(project.admin),
    };
    const figures = {
      seconds: seconds(),
      retries: client.retries,
      answersLost: wire.answersLost,
    };
    return { evidence, faults: nemesis.done, recoveries: nemesis.recoveries, ...figures };
  } catch (error) {
    throw new Error([error, ...deaths(deployment)].join('\n'), { cause: error });
  } finally {
    over.abort();
    await Promise.all([client?.close(), deployment.stop(), database.close()]);
    receivers.stop();
    wire.stop();
    await postgres.stop();
  }
}

function deaths({ servers }: Deployment) {
  const dead = servers.filter(({ running }) => !running);
  return dead.map(({ service, output }) => `${service} is not running. It printed: ${output.slice(-2500)}`);
}

const READ_LOG = `
  select position, stream_id as stream, type,
    case type when 'review.decided' then data #>> '{decision,outcome}'
              when 'review.closed' then data ->> 'reason'
              when 'workflow_run.ended' then data ->> 'status' end as outcome,
    case when type <> 'review.opened' then null
         when data #> '{header,seat}' is not null then 'chain'
         when actor ->> 'type' = 'key' then 'agent' else 'system' end as origin
  from events order by position`;

/** Waits until nothing is left to do. If that never comes, the checker says what is stuck. */
async function settle({ deployment, database, load }: World, { readers }: History) {
  for (let waited = 0; waited < SETTLE_SECONDS; waited += 0.5) {
    const [{ busy, last }] = await database.query<{ busy: boolean; last: number }>(
      `select exists (select from timers where kind = 'delivery')
           or exists (select from cursors where position < (select max(position) from events)) as busy,
         (select max(position) from events where type ~ '^(review.(opened|decided|closed)|chain.(completed|rejected))$') as last`,
    );
    if (!busy && !load.busy && readers.every(({ ids }) => ids.at(-1) >= last)) return;
    // Retries need not be waited for in real time.
    await deployment.advance(2);
    await sleep(500);
  }
}

async function verifyAudit({ url, key }: Api) {
  const file = join(temporaryFolder(), 'log.jsonl');
  const { body } = await request(`${url}/api/v1/audit/export?content=true`, {
    headers: { authorization: `Bearer ${key}` },
  });
  await writeFile(file, body);
  const { status, stdout, stderr } = spawnSync(process.execPath, [COMMAND, 'audit', 'verify', file], {
    encoding: 'utf8',
  });
  return { verified: status === 0, output: stdout + stderr };
}

/** Takes out the compare-and-set that stops two delivery workers from both reacting to one event. */
async function unguardCursors(database: Database) {
  const [{ source }] = await database.query<{ source: string }>(
    `select pg_get_functiondef('append_batch'::regproc) as source`,
  );
  await database.script(source.replace('revision = f[3]::bigint', `($& or name = 'delivery-worker')`));
}
