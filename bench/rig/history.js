import assert from 'node:assert/strict';
import { Sealer } from '@countersign/crypto';
import { contentDigest } from '@countersign/event-store';
import { eventually } from '@countersign/testing';
import pg from 'pg';
import { repeat } from './measure.js';

const HISTORY_MS = 90 * 86_400_000;
const MODEL_REVIEWS = 40;
const BATCH_CHARACTERS = 4_000_000;
// How `append_batch` takes its rows.
const [FIELD, ROW, NULL] = ['\x1f', '\x1e', '\x15'];
const TABLES = ['contents', 'secrets', 'reviews', 'deliveries'];

const REQUESTS = {
  1: { priority: 'critical' },
  2: { assignee: 'role:reviewer' },
  3: { template: 'rare' },
  5: { assignee: 'role:admin' },
};
const ANSWERS = {
  4: { decision: 'rejected', feedback: 'Too blunt.' },
  8: { decision: 'approved', edited_payload: { subject: 'Your order' } },
};

/**
 * Services that hold `reviews` reviews from the last 90 days. The product writes the first 40 with its clock set
 * back, and the rest are copies of those with their own ids, times, digests and seals. Half are decided, and a
 * fifth sent a webhook. `sealed` waits until the audit tree covers them, and `ids` are the first 40.
 */
export async function withHistory(rig, reviews, email) {
  const system = await rig.services({ clockBehindMs: HISTORY_MS });
  const database = new pg.Client({
    connectionString: system.env.DATABASE_URL,
    types: { getTypeParser: () => String },
  });
  await database.connect();
  await database.query(`set timezone = 'UTC'; set synchronous_commit = off`);
  const ids = await writeModel(system, email);
  await Promise.all(system.programs.map((program) => program.stop()));

  const sealer = new Sealer(Buffer.from(system.env.COUNTERSIGN_MASTER_KEY, 'base64'));
  await appendCopies(database, await readModel(database, ids, sealer), Math.ceil(reviews / MODEL_REVIEWS));
  await database.query(
    'update cursors set (position, at) = (select position, at from events order by position desc limit 1)',
  );
  // Autovacuum would have done this long since.
  await database.query('vacuum analyze');
  await database.query('checkpoint');
  await database.end();

  for (const program of system.programs) delete program.env.NODE_OPTIONS;
  await Promise.all(system.programs.map((program) => program.start()));
  const covered =
    'select (select max(position) from audit_heads) = (select max(position) from events) as done';
  const sealed = () =>
    eventually(async () => assert.ok((await system.query(covered)).rows[0].done), { timeoutMs: 1_800_000 });
  return { ...system, ids, sealed };
}

async function writeModel({ admin, agent, reviewer, hook, settle }, email) {
  await admin.post('templates', { slug: 'rare', name: 'Rare', fields: [{ name: 'body', type: 'text' }] });
  const ids = await repeat(MODEL_REVIEWS, 1, async (at) => {
    const decided = at % 2 === 0;
    const id = await agent.create(email(), decided && at >= 24 ? { callback_url: hook.url } : REQUESTS[at]);
    if (decided) await reviewer.decide(id, ANSWERS[at]);
    return id;
  });
  await settle();
  return ids;
}

/** Gives a function that writes the model's rows as they would be had it all happened `ms` later. */
async function readModel(database, reviewIds, sealer) {
  const rows = async (text, ...values) => (await database.query({ text, values, rowMode: 'array' })).rows;
  const line = (row) => row.map((value) => value ?? NULL).join(FIELD);
  const ids = [...reviewIds, ...(await rows('select id from deliveries')).flat()];
  const owned = (table, column) => rows(`select * from ${table} where ${column} = any ($1) order by 1`, ids);
  assert.deepEqual(await owned('timers', 'stream_id'), [], 'Timers are not copied.');

  const contents = await owned('contents', 'owner');
  // Ids and digests, then times as numbers and as text.
  const names = [...ids, ...contents.map(([, digest]) => digest)].join('|');
  const changing = new RegExp(
    `(${names}|(?<=[:,[])\\d{13}(?=[,}\\]])|\\d{4}-\\d\\d-\\d\\d[T ][\\d:.]+(?:Z|\\+00))`,
  );
  const pieces = (text) => text.split(changing);
  const table = async (name, column, from = 0) =>
    pieces((await owned(name, column)).map((row) => line(row.slice(from))).join(ROW));
  const [events, reviews, deliveries] = [
    await table('events', 'stream_id', 1),
    await table('reviews', 'id'),
    await table('deliveries', 'id'),
  ];
  const bodies = contents.map(([owner, digest, salt, body]) => ({ owner, digest, salt, body: pieces(body) }));
  const secrets = (await owned('secrets', 'owner')).map(([owner, name, sealed]) => ({
    owner,
    name,
    text: sealer.open(sealed, `${owner}:${name}`),
  }));

  return (ms) => {
    const changed = new Map(ids.map((id) => [id, laterId(id, ms)]));
    const change = (piece) => {
      if (!changed.has(piece)) changed.set(piece, laterTime(piece, ms));
      return changed.get(piece);
    };
    const fill = (split) => split.map((piece, at) => (at % 2 ? change(piece) : piece)).join('');
    const content = ({ owner, digest, salt, body }) => {
      const text = fill(body);
      changed.set(digest, body.length === 1 ? digest : contentDigest(salt, text));
      return line([change(owner), change(digest), salt, text]);
    };
    const secret = ({ owner, name, text }) =>
      line([change(owner), name, sealer.seal(text, `${change(owner)}:${name}`)]);
    // Contents come first, because the rest name their digests.
    const beside = [bodies.map(content).join(ROW), secrets.map(secret).join(ROW)];
    return [fill(events), ...beside, fill(reviews), fill(deliveries)];
  };
}

function laterId(id, ms) {
  const time = (parseInt(id.slice(0, 8) + id.slice(9, 13), 16) + ms).toString(16).padStart(12, '0');
  return `${time.slice(0, 8)}-${time.slice(8)}${id.slice(13)}`;
}

function laterTime(time, ms) {
  return /^\d+$/.test(time) ? String(Number(time) + ms) : new Date(Date.parse(time) + ms).toISOString();
}

/** Through `append_batch`, as every write goes. The next batch is made while PostgreSQL stores the last. */
async function appendCopies(database, copyAfter, copies) {
  const append = `select append_batch('', '', $2, '{}', $1, $3, $4, $5, $6)`;
  let storing;
  for (let copy = 1; copy < copies;) {
    const batch = [];
    for (let size = 0; size < BATCH_CHARACTERS && copy < copies; copy++) {
      batch.push(copyAfter(Math.floor((copy * HISTORY_MS) / copies)));
      size += batch.at(-1).reduce((sum, rows) => sum + rows.length, 0);
    }
    const joined = batch[0].map((_, table) => batch.map((rows) => rows[table]).join(ROW));
    await storing;
    storing = database.query(append, [TABLES, ...joined]);
    await new Promise(setImmediate);
  }
  await storing;
}
