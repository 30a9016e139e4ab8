import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { createWriteStream, statSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { Countersign, reviewService, workService } from '@countersign/sdk';
import { temporaryFolder } from '@countersign/testing';
import { withHistory } from '../rig/history.js';
import { Arrivals, listen, readAll } from '../rig/http.js';
import { measure, repeat, timed } from '../rig/measure.js';
import { SIZES } from '../rig/payloads.js';
import { costOf } from '../rig/program.js';
import { bySize } from './ratios.js';

const ROUNDS = 3;
const WORKFLOW = `
  new workflow "bench" v1
    then call "webhook_call" (url_key="url") as "draft"
         work_unit (minimum_reviews=${ROUNDS}, minimum_confidence=0.6, maximum_reviews=${ROUNDS})
         until state result_ready == true`;

/** Two steps, from the request to the `chain.completed` webhook. */
export async function chains(bench) {
  const system = await bench.rig.services();
  const { admin, agent, reviewer } = system;
  const arrivals = new Arrivals();
  const opened = new Map();
  const callback_url = await listen(async (request, response) => {
    const { type, chain_run_id, step_number, next_review_id } = JSON.parse(await readAll(request));
    response.end();
    if (step_number === 2) opened.set(chain_run_id, next_review_id);
    if (step_number !== 1) arrivals.arrive(`${type} ${chain_run_id}`);
  });
  const step = (id) => ({ id, template: 'email-review', assignee: { kind: 'role', role: 'reviewer' } });
  const request = {
    definition: { steps: [step('first'), { ...step('second'), condition: 'size(payload.lines) > 0' }] },
    callback_url,
    callback_events: ['chain.next_step_ready', 'chain.completed'],
  };
  await bySize(bench, system, (email) => ({
    'two-step run': {
      run: async () => {
        const { id, step_1_review_id } = await agent.post('chain-runs', {
          ...request,
          initial_payload: email(),
        });
        await arrivals.after(`chain.next_step_ready ${id}`, () => reviewer.decide(step_1_review_id));
        await arrivals.after(`chain.completed ${id}`, () => admin.decide(opened.get(id)));
        opened.delete(id);
      },
    },
  }));
}

/** One producer round and three review rounds, served by the SDK's helper. Work never travels, so size is no factor. */
export async function workflows({ rig, seconds, clients, report }) {
  const system = await rig.services();
  const client = new Countersign({ url: system.admin.url, apiKey: system.admin.key, retrySeconds: 0 });
  const options = { passphrase: randomBytes(32).toString('hex') };
  const input = {
    secret: options.passphrase,
    url: await listen(workService(options, ({ instance_uuid }) => ({ work_unit_name: instance_uuid }))),
    reviewer_url: await listen(
      reviewService(options, ({ payload }) => ({
        answer: 'yes',
        agent: `agent-${payload.answered_by.length}`,
      })),
    ),
  };
  await repeat(ROUNDS, 1, (at) => client.agents.register({ name: `agent-${at}` }));
  await client.workflows.register(WORKFLOW);
  const run = async () => {
    const { instance_uuid } = await client.workflows.start('bench', { input });
    const { work_units } = await client.workflowRuns.wait(instance_uuid, {
      signal: AbortSignal.timeout(60_000),
    });
    assert.equal(work_units[0]?.reviews, ROUNDS);
  };
  for (const count of [1, Math.min(clients, 16)]) {
    const result = await measure(system, { clients: count, run }, seconds);
    report(`run of ${ROUNDS + 1} rounds`, { ...result, rounds_per_second: result.per_second * (ROUNDS + 1) });
  }
  report(
    'rank agents',
    await measure(system, { clients, run: () => system.agent.bytes('GET', 'agents') }, seconds),
  );
}

/** Each size has a log of its own: `--stored` small reviews, or a hundredth as many large ones. */
export async function audit({ rig, report, stored: sizes = [10_000] }) {
  for (const [{ label, email }, reviews] of [
    [SIZES.small, sizes.at(-1)],
    [SIZES.large, Math.min(Math.max(sizes.at(-1) / 100, 40), SIZES.large.most)],
  ]) {
    const { admin, env, gateway, query, sealed } = await withHistory(rig, reviews, email);
    const [bare, full, backup] = ['bare', 'full', 'backup'].map((name) => join(temporaryFolder(), name));
    const download = async (file, content) => {
      const before = gateway.cpuMs;
      await pipeline(await admin.open('GET', `audit/export?content=${content}`), createWriteStream(file));
      return {
        file_mb: statSync(file).size / 2 ** 20,
        cpu_ms: gateway.cpuMs - before,
        server_rss_mb: gateway.rssMb,
      };
    };
    const command = (...args) => costOf(env, ...args);
    const steps = {
      seal: sealed,
      export: () => download(bare, false),
      verify: () => command('audit', 'verify', bare),
      replay: () => command('audit', 'replay', bare),
      'export with content': () => download(full, true),
      'verify with content': () => command('audit', 'verify', full),
      rebuild: () => command('rebuild'),
      backup: () => command('backup', backup),
    };
    const events = Number((await query('select max(position) from events')).rows[0].max);
    for (const [name, step] of Object.entries(steps)) {
      let figures;
      const ms = await timed(async () => (figures = await step()));
      report(`${name}, ${label}`, {
        events,
        ms,
        events_per_second: (events * 1000) / ms,
        ...figures,
      });
    }
    await rig.stop();
  }
}
