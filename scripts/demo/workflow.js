import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { reviewService, workService } from '@countersign/sdk';
import { serve } from './instance.js';
import { say } from './narration.js';

const SOURCE = new URL('../../examples/workflows/reviewed-publish.workflow', import.meta.url);
const REVIEWERS = ['style-editor', 'fact-checker', 'copy-editor'];
const RUN_LIMIT_MS = 60_000;

/** Only the first run is told step by step. */
export async function reviewedPublish({ admin, client }, runs) {
  const source = await readFile(SOURCE, 'utf8');
  console.log(source);
  const { name, version } = await admin.workflows.register(source);
  await admin.agents.register({ name: 'writer', competencies: ['writing'] });
  for (const name of REVIEWERS) await admin.agents.register({ name, competencies: ['editorial'] });
  say('administrator', `Registers ${name} v${version}, a writer and ${REVIEWERS.length} reviewing agents.`);

  const agent = await client('publisher');
  const passphrase = randomBytes(32).toString('hex');
  let run = 1;
  const tell = (who, text) => run === 1 && say(who, text);
  const work = workService({ passphrase }, ({ step_id }) => {
    tell('work service', `Verifies the call for ${step_id}, and calls back with the name draft-${run}.`);
    return { work_unit_name: `draft-${run}`, agent: 'writer' };
  });
  const review = reviewService({ passphrase }, async ({ payload }) => {
    const { items } = await agent.workUnits.candidates(payload.work_unit_id);
    const chosen = items.find(({ name }) => REVIEWERS.includes(name)).name;
    tell(
      'review service',
      `Verifies an invitation for ${payload.work_unit_name}, and picks ${chosen}, which says yes.`,
    );
    return { agent: chosen, answer: 'yes' };
  });
  const input = { url: await serve(work), reviewer_url: await serve(review), secret: passphrase };

  for (; run <= runs; run++) {
    tell('agent', 'Starts a run, with both services’ URLs and a passphrase.');
    const { instance_uuid } = await agent.workflows.start(name, { input });
    const ended = await agent.workflowRuns.wait(instance_uuid, { signal: AbortSignal.timeout(RUN_LIMIT_MS) });
    assert.equal(ended.status, 'completed');
    const rounds = ended.steps[0].rounds.filter(({ evaluation }) => evaluation);
    rounds.forEach(({ evaluation: { confidence, decision } }, index) =>
      tell('engine', `After answer ${index + 1}, confidence was ${confidence.toFixed(2)}: ${decision}.`),
    );
    const [{ verdict, confidence }] = ended.work_units;
    say(
      'countersign',
      `Run ${run} completed: ${verdict} after ${rounds.length} answers, at confidence ${confidence.toFixed(2)}.`,
    );
  }
}
