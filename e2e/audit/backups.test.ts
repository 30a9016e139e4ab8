import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { createDatabase, ensureProgram, startPostgres, temporaryFolder } from '@countersign/testing';
import { deployed, Deployment, eventually, receiver } from '../support/index.js';
import type { Api } from '../support/index.js';
import { backUp, download, fails, saved, sql, succeeds, tablesIn } from './support.js';

const newFolder = () => ({ COUNTERSIGN_DATA_DIR: join(temporaryFolder(), 'data') });

/** Decides a review that was waiting when the backup was taken, and checks that the log only grew. */
async function expectToCarryOn({ admin, reviewer }: Record<string, Api>, id: string, hook, earlier: string) {
  await reviewer.decide(id);
  await eventually(() =>
    expect(hook.requests.map(({ body }) => [body.review_id, body.decision])).toContainEqual([id, 'approved']),
  );
  await succeeds([
    'audit',
    'verify',
    (await download(admin, '/audit/export?content=true')).file,
    '--checkpoint',
    earlier,
  ]);
}

describe('the embedded database', () => {
  const source = deployed('one process');
  const started: Deployment[] = [];
  afterEach(() => Promise.all(started.splice(0).map((deployment) => deployment.stop())));

  async function start(deployment: Deployment) {
    started.push(deployment);
    return deployment.start();
  }

  test('is backed up while it runs, and carries on in a new folder and on PostgreSQL', async () => {
    const project = await source.project();
    const hook = await receiver();
    const payload = '{"big":9007199254740993, "odd":"\\u0000\\ud800\\\\ é","text":"NULL"}';
    const { id } = await project.agent.ok(
      'POST',
      '/reviews',
      `{"payload":${payload},"callback_url":"${hook.url}"}`,
    );
    const earlier = await download(project.admin, '/audit/checkpoint');
    const { file, printed } = await backUp(source.env);
    expect(printed).toContain('It holds the master key');
    expect(fs.statSync(file).mode & 0o777).toBe(0o600);
    expect(
      fs.readdirSync(source.env.COUNTERSIGN_DATA_DIR!).filter((name) => name.startsWith('snapshot')),
    ).toEqual([]);

    const folder = newFolder();
    await succeeds(['restore', file], folder);
    const postgres = { DATABASE_URL: await createDatabase() };
    expect(await succeeds(['restore', file], postgres)).toContain('--print-key');
    const COUNTERSIGN_MASTER_KEY = (await succeeds(['restore', file, '--print-key'])).trim();
    for (const env of [folder, postgres])
      expect(await fails(['restore', file], env)).toContain('never overwrites');
    expect(tablesIn((await backUp(postgres)).file)).toEqual(tablesIn(file));

    for (const restored of [
      new Deployment('one process', { env: folder }),
      new Deployment('services', { env: { ...postgres, COUNTERSIGN_MASTER_KEY } }),
    ]) {
      const { url } = await start(restored);
      const [admin, reviewer] = [project.admin.at(url), project.reviewer.at(url)];
      expect((await admin.call('GET', `/reviews/${id}`)).text).toContain(`"payload":${payload}`);
      expect((await admin.ok('GET', '/reviews')).total).toBe(1);
      expect((await admin.ok('GET', '/settings/hmac-secret')).secret).toBe(project.secret);
      hook.requests.length = 0;
      await expectToCarryOn({ admin, reviewer }, id, hook, earlier.file);
    }
    await expect(sql(postgres.DATABASE_URL, 'delete from events')).rejects.toThrow('append-only');
  }, 240_000);

  test('is backed up after a crash, and a restore that cannot work leaves nothing behind', async () => {
    await source.stop();
    const { file, printed } = await backUp(source.env, '--without-key');
    expect(printed).toContain('does not hold the master key');
    expect(await fails(['backup', file], source.env)).toContain('already exists');
    const folder = newFolder();
    expect(await fails(['backup', `${file}2`], folder)).toContain('There is no database');
    expect(await fails(['restore', file], folder)).toContain('Set COUNTERSIGN_MASTER_KEY');
    expect(
      await fails(['restore', file], {
        ...folder,
        COUNTERSIGN_MASTER_KEY: randomBytes(32).toString('base64'),
      }),
    ).toContain('is not the master key of this backup');
    expect(await fails(['restore', saved('notes')], folder)).toContain('is not a backup (it is not gzipped');
    expect(fs.existsSync(folder.COUNTERSIGN_DATA_DIR)).toBe(false);
    expect(fs.readdirSync(dirname(file))).toEqual(['backup']);

    const COUNTERSIGN_MASTER_KEY = fs.readFileSync(
      join(source.env.COUNTERSIGN_DATA_DIR!, 'master.key'),
      'utf8',
    );
    const postgres = { DATABASE_URL: await createDatabase(), COUNTERSIGN_MASTER_KEY };
    expect(await fails(['restore', saved(fs.readFileSync(file).subarray(0, -6))], postgres)).toContain(
      'is damaged',
    );
    await succeeds(['restore', file], postgres);
  }, 240_000);
});

test('a pg_dump carries on in a fresh cluster, with a broker that is ahead of it or empty', async () => {
  const [oldCluster, newCluster] = await Promise.all([startPostgres(), startPostgres()]);
  const deployment = new Deployment('services', {
    env: { DATABASE_URL: await createDatabase(oldCluster.url) },
  });
  try {
    await deployment.start();
    const [dumper, loader] = await Promise.all(
      ['pg_dump', 'psql'].map((name) => ensureProgram(name, 'postgresql-client')),
    );
    const { admin, agent, reviewer } = await deployment.project();
    const hook = await receiver();
    const { id } = await agent.submit({ callback_url: hook.url });
    const earlier = await download(admin, '/audit/checkpoint');
    const dump = join(temporaryFolder(), 'dump.sql');
    await promisify(execFile)(dumper, ['--file', dump, deployment.env.DATABASE_URL!]);

    // The broker remembers all this, and the dump does not.
    await reviewer.decide(id, 'rejected');
    for (let count = 0; count < 5; count++)
      await reviewer.decide((await agent.submit({ callback_url: hook.url })).id);
    await hook.got('review.decided', 6);

    for (const broker of ['ahead', 'empty']) {
      await Promise.all(deployment.servers.map((server) => server.stop()));
      if (broker === 'empty') await deployment.nats!.wipe();
      deployment.env.DATABASE_URL = await createDatabase(newCluster.url);
      await promisify(execFile)(loader, [
        '--quiet',
        '--set=ON_ERROR_STOP=1',
        '--file',
        dump,
        deployment.env.DATABASE_URL,
      ]);
      hook.requests.length = 0;
      await deployment.crash();
      await expectToCarryOn({ admin, reviewer }, id, hook, earlier.file);
      expect(await admin.deliveries('')).toMatchObject([{ review_id: id }]);
      expect(hook.requests.map(({ body }) => body.decision)).toEqual(['approved']);
    }
  } finally {
    await deployment.stop();
    await Promise.all([oldCluster.stop(), newCluster.stop()]);
  }
}, 240_000);
