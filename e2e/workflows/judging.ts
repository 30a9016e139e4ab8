import { eventually } from '@countersign/testing';
import { download, succeeds } from '../audit/support.js';
import { call, flow, GATED, sha256, UNGATED, withWorkflow } from './support.js';

const EDITORIAL = flow(
  call(
    'minimum_reviews=2, minimum_confidence=0.5, reviewer_competency_names=["editorial"], producer_competency_names=["editorial"]',
  ),
);
const names = ({ items }) => items.map(({ name }) => name);

/** Runs the project's workflow with these answers, and gives the path of its work unit once the run has ended. */
async function judged({ start }, answers: Record<string, string> = { ada: 'yes', bo: 'yes' }) {
  const run = await start();
  await run.produce({ work_unit_name: 'draft', agent_name_sha256: sha256('writer') });
  for (const [agent, answer] of Object.entries(answers)) await run.review(agent, answer);
  return `/work-units/${(await run.until({ ended_at: expect.any(String) })).work_units[0].id}`;
}

/** The decision engine's part. */
export function judging(deployment) {
  test.concurrent('an agent registers once, under its name’s hash, within its project', async () => {
    const { admin, agent } = await deployment.project();
    const register = (body) => admin.call('POST', '/agents', { name: 'Zoë 🙂', ...body });
    const racing = await Promise.all([1, 2, 3, 4].map(() => register({ competencies: ['law', 'law'] })));
    expect(racing.map(({ status }) => status).sort()).toEqual([200, 200, 200, 201]);
    expect((await register({})).body).toMatchObject({
      agent_name_sha256: sha256('Zoë 🙂'),
      competencies: ['law'],
    });
    await register({ competencies: ['code'] });
    await admin.ok('POST', '/agents', { name: 'other' });
    const ranked = (query) => agent.ok('GET', `/agents?${query}`);
    expect(names(await ranked('competency=law'))).toEqual([]);
    expect(names(await ranked('competency=code'))).toEqual(['Zoë 🙂']);
    expect(await ranked('limit=1')).toMatchObject({ total: 2, has_more: true, items: [{ answers: 0 }] });
    expect(await deployment.operator.refusal('GET', `/agents/${sha256('other')}`)).toBe(
      '404 agent_not_found',
    );
  });

  test.concurrent(
    'each evaluation is explained, and candidates leave out those already involved',
    async () => {
      const { admin, agent, start } = await withWorkflow(deployment, EDITORIAL);
      await admin.ok('POST', '/agents', { name: 'lawyer', competencies: ['law'] });
      const run = await start();
      await run.produce({ work_unit_name: 'draft', agent_name_sha256: sha256('writer') });
      const [{ id }] = (await run.read()).work_units;
      const path = `/work-units/${id}`;
      expect(await admin.refusal('POST', `${path}/outcome`, { truth: 'yes' })).toBe('409 work_unit_open');
      await run.review('ada', 'yes');
      await eventually(async () =>
        expect(names(await agent.ok('GET', `${path}/candidates`)).sort()).toEqual(['bo', 'cy']),
      );
      for (const name of ['writer', 'bo']) await run.review(name, 'yes');
      await run.until({ status: 'completed' });

      const unit = await agent.ok('GET', path);
      expect(unit).toMatchObject({
        status: 'resolved',
        verdict: 'yes',
        reviews: 2,
        backing: { outcomes: 0, accuracy: null },
      });
      expect(unit.evaluations.map(({ decision }) => decision)).toEqual(['continue', 'continue', 'resolve']);
      const last = unit.evaluations[2];
      expect(last).toMatchObject({
        round: 3,
        confidence: unit.confidence,
        model_version: 1,
        prior_yes: expect.closeTo(0.5),
      });
      expect(
        last.answers.map(({ agent_name_sha256, excluded, weight }) => [
          agent_name_sha256,
          excluded,
          weight > 0,
        ]),
      ).toEqual([
        [sha256('ada'), null, true],
        [sha256('writer'), 'producer', false],
        [sha256('bo'), null, true],
      ]);
      for (const [query, found] of [
        [`instance_uuid=${run.id}&name=draft`, ['draft']],
        ['status=open', []],
      ])
        expect(names(await agent.ok('GET', `/work-units?${query}`))).toEqual(found);
      for (const missing of [path, '/work-units/nonsense'])
        expect(await deployment.operator.refusal('GET', missing)).toBe('404 work_unit_not_found');
    },
  );

  test.concurrent(
    'of racing outcomes one counts, and it moves trust, track records and calibration',
    async () => {
      const project = await withWorkflow(deployment, EDITORIAL);
      const { admin, agent } = project;
      const path = await judged(project, { ada: 'yes', bo: 'no' });
      const reports = await Promise.all(
        ['yes', 'no', 'yes', 'no'].map((truth) => admin.call('POST', `${path}/outcome`, { truth })),
      );
      expect(reports.map(({ status }) => status).sort()).toEqual([200, 200, 409, 409]);
      const { outcome, verdict } = await agent.ok('GET', path);
      expect(outcome).toMatchObject({ source: 'api', calibrates: true });
      const ranking = names(await agent.ok('GET', '/agents?competency=editorial'));
      expect([ranking[0], ranking[3]]).toEqual(outcome.truth === 'yes' ? ['ada', 'bo'] : ['bo', 'ada']);
      const { produced } = (await agent.ok('GET', `/agents/${sha256('writer')}`)).records[1];
      expect([produced.units, produced.yes_rate > 0.5]).toEqual([1, outcome.truth === 'yes']);
      expect((await agent.ok('GET', '/calibration?competency=editorial')).outcomes).toBe(1);
      const { backing } = await agent.ok('GET', await judged(project));
      expect(backing).toEqual({ outcomes: 1, accuracy: Number(verdict === outcome.truth) });
    },
  );

  test.concurrent('ungated and abandoned work takes an outcome that does not calibrate', async () => {
    const { admin, agent, start } = await withWorkflow(deployment, flow(UNGATED, GATED));
    const run = await start();
    for (const work_unit_name of ['plain', 'dropped']) await run.produce({ work_unit_name });
    const { work_units } = await agent.ok('POST', `/workflow-runs/${run.id}/cancel`);
    const report = ({ id }) =>
      eventually(() => admin.ok('POST', `/work-units/${id}/outcome`, { truth: 'no' }));
    expect(await Promise.all(work_units.map(report))).toMatchObject(
      ['ungated', 'abandoned'].map((status) => ({ status, verdict: null, outcome: { calibrates: false } })),
    );
    expect((await agent.ok('GET', '/calibration')).outcomes).toBe(0);
  });

  test.concurrent(
    'the first units are all spot-checked, up to the limit, and a finished check makes room',
    async () => {
      const project = await withWorkflow(deployment, EDITORIAL);
      const { admin, reviewer } = project;
      const checks = (api = admin) => api.ok('GET', '/spot-checks');
      expect(await checks((await deployment.project()).agent)).toMatchObject({
        rate: 0.05,
        max_open: 20,
        current_rate: 1,
      });
      await admin.ok('PATCH', '/spot-checks', { rate: 0.05, max_open: 2 });
      await Promise.all([1, 2, 3, 4].map(() => judged(project)));
      const { open } = await checks();
      expect(open).toHaveLength(2);

      await eventually(() => reviewer.decide(open[0].review_id));
      await eventually(async () =>
        expect(await checks()).toMatchObject({ open: [open[1]], current_rate: 10 / 11 }),
      );
      expect((await admin.ok('GET', '/audit?action=work_unit.outcome_reported')).items).toMatchObject([
        { actor: 'key:reviewer' },
      ]);
      await admin.ok('PATCH', '/spot-checks', { rate: 1 });
      expect((await admin.ok('GET', await judged(project))).spot_check.open).toBe(true);
    },
  );

  test('verdicts made side by side, between outcomes and across a crash, all recompute from the log', async () => {
    const project = await withWorkflow(deployment, EDITORIAL);
    const { admin } = project;
    const batch = () =>
      Promise.all(
        ['yes', 'no', 'yes', 'yes'].map(async (truth) => {
          const path = await judged(project, { ada: truth, bo: 'yes' });
          return admin.ok('POST', `${path}/outcome`, { truth });
        }),
      );
    const ranking = () => admin.ok('GET', '/agents?competency=editorial');
    await batch();
    const before = await ranking();
    await deployment.crash(deployment.running('decision-engine').slice(0, 1));
    for (let asked = 0; asked < 4; asked++) expect(await eventually(ranking)).toEqual(before);
    const [{ id, instance_uuid }] = await batch();

    const { file } = await download(admin, '/audit/export');
    const [{ position }] = (
      await admin.ok('GET', `/audit?resource_id=${id}&action=work_unit.evaluated&offset=1`)
    ).items;
    const [summary, ...replayed] = await Promise.all(
      [[], [id], [instance_uuid]].map((args) =>
        succeeds(['audit', 'replay', file, ...args, '--position', `${position}`]),
      ),
    );
    expect(summary).toContain('Recomputed 16 evaluations of the decision engine: no mismatch.');
    const past = await Promise.all(
      [id, instance_uuid].map((one) => admin.ok('GET', `/audit/as-of/${one}?position=${position}`)),
    );
    expect(past).toMatchObject([
      { resource_type: 'work_unit', state: { status: 'open', latest: { decision: 'continue' } } },
      { resource_type: 'workflow_run', state: { status: 'running' } },
    ]);
    expect(replayed.map((text) => JSON.parse(text).state)).toEqual(past.map(({ state }) => state));
  });
}
