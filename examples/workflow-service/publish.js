// Serves both sides of examples/workflows/reviewed-publish.workflow, and runs it once.
// The server needs COUNTERSIGN_CALLBACK_ALLOW=127.0.0.1, and the key the scope workflows:write.
//
//   COUNTERSIGN_API_KEY=... node examples/workflow-service/publish.js
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { Countersign, reviewService, workService } from '@countersign/sdk';

const client = new Countersign();
const passphrase = randomBytes(32).toString('hex');
// The work itself never goes to Countersign; only its name does.
const drafts = new Map();
const reviewers = {
  'length-check': (text) => text.length < 280,
  'tone-check': (text) => !text.includes('!'),
  'link-check': (text) => !text.includes('http:'),
};

const work = workService({ passphrase }, ({ instance_uuid }) => {
  drafts.set(`draft-${instance_uuid}`, 'Exports now include a signed checkpoint.');
  return { work_unit_name: `draft-${instance_uuid}` };
});

const review = reviewService({ passphrase }, async ({ payload }) => {
  const { items } = await client.workUnits.candidates(payload.work_unit_id);
  const agent = items.find(({ name }) => name in reviewers)?.name ?? 'length-check';
  return { agent, answer: reviewers[agent](drafts.get(payload.work_unit_name)) ? 'yes' : 'no' };
});

const server = createServer((request, response) =>
  (request.url === '/work' ? work : review)(request, response),
);
await once(server.listen(0, '127.0.0.1'), 'listening');
const base = `http://127.0.0.1:${server.address().port}`;

for (const name of Object.keys(reviewers))
  await client.agents.register({ name, competencies: ['editorial'] });
const source = await readFile(new URL('../workflows/reviewed-publish.workflow', import.meta.url), 'utf8');
const { name } = await client.workflows.register(source);
const input = { url: `${base}/work`, reviewer_url: `${base}/review`, secret: passphrase };
const { instance_uuid } = await client.workflows.start(name, { input });

const { status, work_units } = await client.workflowRuns.wait(instance_uuid);
console.log(status, JSON.stringify(work_units));
server.close();
