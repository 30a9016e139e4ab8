import { availableParallelism, cpus, totalmem } from 'node:os';
import { startPostgres } from '@countersign/testing';
import { Command, InvalidArgumentError } from 'commander';
import { execute, Rig } from './rig/rig.js';
import { audit, chains, workflows } from './scenarios/features.js';
import { inbox } from './scenarios/inbox.js';
import { commandLine, grpc, mcp, rest, sdk, v1 } from './scenarios/interfaces.js';
import { embedded, ratios, slowCommit } from './scenarios/ratios.js';
import { idle, soak, waiters } from './scenarios/resources.js';
import { stored } from './scenarios/stored.js';

const BY_DEFAULT = {
  ratios: [ratios, 'five loads, against a server that runs one SQL statement a request'],
  rest: [rest, 'the /api/v1 dialect'],
  v1: [v1, 'the /v1 dialect'],
  grpc: [grpc, 'gRPC'],
  sdk: [sdk, 'the TypeScript SDK'],
  mcp: [mcp, 'MCP over HTTP'],
  cli: [commandLine, 'the command line, process start included'],
  chains: [chains, 'approval chains'],
  workflows: [workflows, 'workflow runs and their review rounds'],
  audit: [audit, 'sealing, export, offline verification, replay, rebuild and backup'],
};
const BY_NAME = {
  waiters: [waiters, 'memory and wake-up time with many waiters on one replica'],
  idle: [idle, 'processor use with nothing to do'],
  soak: [soak, 'memory over time under load'],
  embedded: [embedded, 'the embedded default against the services, and its restart time'],
  'slow-commit': [slowCommit, 'the create ratio with 3 ms added to each commit'],
  stored: [stored, 'queries and start-up with many stored reviews'],
  inbox: [inbox, 'the queue in Chromium, with 100,000 pending reviews or --stored'],
};
const SCENARIOS = { ...BY_DEFAULT, ...BY_NAME };

function positive(text) {
  if (Number(text) > 0 && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError('Expected a positive number.');
}

const listed = (scenarios) =>
  Object.entries(scenarios)
    .map(([name, [, about]]) => `  ${name.padEnd(13)}${about}`)
    .join('\n');

const program = new Command('npm run bench --')
  .description('Times Countersign as separate processes on real PostgreSQL and NATS, all on this machine.')
  .argument('[scenarios...]')
  .option('--seconds <n>', 'how long each measure runs', positive, 3)
  .option('--clients <n>', 'callers at once', positive, 64)
  .option('--waiters <n>', 'for waiters; needs as many open files', positive, 10_000)
  .option('--soak <seconds>', 'for soak', positive, 600)
  .option('--stored <n,n...>', 'numbers of reviews, for stored and audit (default: 10000)', (text) =>
    text.split(',').map(positive),
  )
  .option('--ratios', 'also run the baseline beside each interface')
  .option('--json', 'one JSON line for each measure')
  .addHelpText('after', `\nRun by default:\n${listed(BY_DEFAULT)}\n\nRun when named:\n${listed(BY_NAME)}`)
  .parse();
const options = program.opts();
const named = new Set(program.args);
for (const name of named)
  if (!Object.hasOwn(SCENARIOS, name)) program.error(`No scenario is called ${name}.`);

function print(scenario, name, figures) {
  const rounded = Object.entries(figures)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => [
      key,
      typeof value !== 'number' ? value : value >= 100 ? Math.round(value) : Number(value.toPrecision(3)),
    ]);
  if (options.json) return console.log(JSON.stringify({ scenario, name, ...Object.fromEntries(rounded) }));
  console.log(`${scenario.padEnd(12)}${name.padEnd(44)} ${rounded.map((pair) => pair.join('=')).join('  ')}`);
}

for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));
const postgres = await startPostgres();
print('machine', cpus()[0].model, {
  cores: availableParallelism(),
  memory_gb: totalmem() / 2 ** 30,
  node: process.versions.node,
  postgres: (await execute(postgres.url, 'show server_version')).rows[0].server_version.split(' ')[0],
});
for (const name of named.size > 0 ? named : Object.keys(BY_DEFAULT)) {
  const rig = new Rig(postgres);
  try {
    await SCENARIOS[name][0]({ ...options, rig, report: (what, figures) => print(name, what, figures) });
  } catch (error) {
    console.error(`${name} failed:`, error);
    process.exitCode = 1;
  }
  await rig.stop();
}
await postgres.stop();
process.exit();
