// `npm run fixture` writes the backup anew. After a release, keep its backup and add another beside it.
import { copyFileSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { createDatabase } from '@countersign/testing';
import { mailbox } from '../people/mailbox.js';
import { Api, Deployment } from '../support/index.js';
import { expectEveryEventType } from './event-types.js';
import {
  backUpAtRest,
  download,
  fails,
  parseLines,
  runs,
  saved,
  sql,
  storedIn,
  succeeds,
  tablesIn,
} from './support.js';
import { runWorkload } from './workload.js';

const FIXTURE = fileURLToPath(new URL('stored-data.backup', import.meta.url));
const INDEPENDENT = fileURLToPath(new URL('../../examples/audit/verify-export.js', import.meta.url));
const ADMIN_KEY = 'the administrator key of the stored-data fixture'.replaceAll(' ', '-');
const KEYS = {
  COUNTERSIGN_MASTER_KEY: Buffer.alloc(32, 'fixture').toString('base64'),
  COUNTERSIGN_ADMIN_KEY: ADMIN_KEY,
};

if (process.env.WRITE_FIXTURE) {
  const mail = await mailbox();
  test('writes the fixture', async () => {
    const source = new Deployment('one process', { env: { ...KEYS, SMTP_URL: mail.url } });
    try {
      await runWorkload(Object.assign(await source.start(), { adminKey: ADMIN_KEY }), mail, 1, 0);
      copyFileSync((await backUpAtRest(source.env)).file, FIXTURE);
    } finally {
      await source.stop();
    }
  }, 600_000);
}

test('the fixture holds every type of event; if not, add a scenario and run `npm run fixture`', () => {
  expectEveryEventType(tablesIn(FIXTURE).events);
});

describe('the stored data (after an unreleased change to the schema, run `npm run fixture`)', () => {
  const env = { ...KEYS, DATABASE_URL: '', COUNTERSIGN_CALLBACK_ALLOW: undefined };
  // The gateway alone, so that timers that have since come due send nothing.
  const deployment = new Deployment('services', { services: ['review-api'], env });
  let admin, exported;
  const exportNow = () => download(admin, '/audit/export?content=true');

  beforeAll(async () => {
    env.DATABASE_URL = await createDatabase();
    await succeeds(['restore', FIXTURE], env);
  });
  afterAll(() => deployment.stop());

  test('refolds to the views that were stored', async () => {
    const stored = await storedIn(env);
    await succeeds(['rebuild'], env);
    expect(await storedIn(env)).toEqual(stored);
  });

  test('is served, extends its checkpoint, and replays to the same verdicts', async () => {
    admin = new Api((await deployment.start()).url, ADMIN_KEY);
    const { reviews, audit_heads } = tablesIn(FIXTURE);
    expect((await admin.ok('GET', '/reviews?limit=100')).items.map(({ id }) => id).sort()).toEqual(
      reviews.map(({ id }) => id).sort(),
    );
    exported = await exportNow();
    const replayed = await succeeds([
      'audit',
      'replay',
      exported.file,
      '--checkpoint',
      saved(audit_heads[0].checkpoint),
    ]);
    expect(replayed).toMatch(/Recomputed [1-9]\d* evaluations of the decision engine: no mismatch/);
  });

  test('exports a file that the verifier written from the format’s page accepts, and only as it is', async () => {
    const { fingerprint } = await admin.ok('GET', '/audit/key');
    const lines = exported.text.trimEnd().split('\n');
    const without = (kind) =>
      lines
        .toSpliced(
          parseLines(exported.text).findLastIndex((line) => line.kind === kind),
          1,
        )
        .join('\n');
    const verify = (text, key = fingerprint) => runs([INDEPENDENT, saved(text), key]);
    const sample = readFileSync(new URL('../../examples/audit/sample-export.jsonl', import.meta.url), 'utf8');
    const accepted = [
      verify(exported.text),
      verify(`\ufeff${lines.join('\r\n')}`),
      runs([INDEPENDENT, saved(sample)]),
    ];
    const refused = [
      ...['event', 'content', 'checkpoint'].map((kind) => verify(without(kind))),
      verify(exported.text.replace('"outcome":"rejected"', '"outcome":"approved"')),
      verify(exported.text.replace('"content":true', '"content":false')),
      verify(exported.text, `sha256:${'0'.repeat(64)}`),
    ];
    const codes = async (started) => (await Promise.all(started)).map(({ code }) => code);
    expect([await codes(accepted), await codes(refused)]).toEqual([
      [0, 0, 0],
      [1, 1, 1, 1, 1, 1],
    ]);
  });

  test('fails a replay once a verdict is rewritten, even if the log is sealed again', async () => {
    await deployment.servers[0].stop();
    const [{ stream_id }] = await sql(
      env.DATABASE_URL,
      `set session_replication_role = replica;
       truncate audit_heads, audit_nodes, audit_blocks;
       update events set data = regexp_replace(data::text, '"confidence":[0-9.]+', '"confidence":0.999')::json
       where position = (select max(position) from events where type = 'work_unit.evaluated') returning stream_id`,
    );
    await deployment.servers[0].start();
    const { file } = await exportNow();
    expect(await fails(['audit', 'replay', file])).toMatch(
      new RegExp(
        `work unit ${stream_id}, position \\d+: recorded .* at 0.999; recomputed .* they differ in confidence\\n$`,
      ),
    );
  });
});
