import fs from 'node:fs';
import { join } from 'node:path';
import { eventually, temporaryFolder } from '@countersign/testing';
import { jest } from '@jest/globals';
import { change, fresh, loops, openStore } from '../counter.fixture.js';
import type { EventStore } from '../index.js';
import { lockFolder } from './data-folder.js';
import { maintainEmbedded, openEmbedded } from './embedded.js';

const modeOf = (path) => fs.statSync(path).mode & 0o777;
const folder = join(temporaryFolder(), 'data');
let store: EventStore;
beforeAll(async () => (store = await openStore(await openEmbedded(folder))));
afterAll(() => store.database.close());
afterEach(() => jest.restoreAllMocks());

test('the folder is private, and a second opener is refused', async () => {
  expect([modeOf(folder), modeOf(join(folder, 'database'))]).toEqual([0o700, 0o700]);
  await expect(openEmbedded(folder)).rejects.toThrow(`${folder} is in use by another Countersign process`);
});

test('an empty folder is made private, but one that holds other files keeps its mode', () => {
  const [empty, shared] = [temporaryFolder(), temporaryFolder()];
  fs.writeFileSync(join(shared, 'notes.txt'), '');
  for (const path of [empty, shared]) {
    fs.chmodSync(path, 0o755);
    lockFolder(path)();
  }
  expect([modeOf(empty), modeOf(shared)]).toEqual([0o700, 0o755]);
});

test('each commit syncs the write-ahead log before it is acknowledged', async () => {
  const wal = join(folder, 'database', 'pg_wal');
  const synced = [];
  const { fsyncSync } = fs;
  jest.spyOn(fs, 'fsyncSync').mockImplementation((descriptor) => {
    synced.push(fs.fstatSync(descriptor).ino);
    fsyncSync(descriptor);
  });
  for (let commit = 0; commit < 5; commit++) {
    synced.length = 0;
    await change(store, fresh());
    const segments = fs.readdirSync(wal).map((name) => fs.statSync(join(wal, name)).ino);
    expect(synced.filter((inode) => segments.includes(inode))).not.toEqual([]);
  }
});

test('maintenance checkpoints, and vacuums a table that has churned', async () => {
  const { database } = store;
  const read = async () =>
    (
      await database.query<{ checkpoint: string; bytes: number }>(
        `select checkpoint_lsn::text as checkpoint, pg_relation_size('churn') as bytes from pg_control_checkpoint()`,
      )
    )[0];
  await database.script('create table churn as select generate_series(1, 5000) as n');
  await database.script('delete from churn');
  const before = await read();
  expect(before.bytes).toBeGreaterThan(0);
  const { background, logged } = loops();
  maintainEmbedded(database, background, 20);
  await eventually(async () => {
    const after = await read();
    expect(after.checkpoint).not.toBe(before.checkpoint);
    expect(after.bytes).toBe(0);
  });
  expect(logged).toEqual([]);
});

test('closing frees the folder, and the log is there on the next open', async () => {
  await change(store, fresh());
  const head = await store.log.head();
  await store.database.close();
  store = await openStore(await openEmbedded(folder));
  expect(await store.log.head()).toEqual(head);
});
