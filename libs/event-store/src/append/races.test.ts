import { createDatabase, eventually, freePort } from '@countersign/testing';
import fc from 'fast-check';
import pg from 'pg';
import {
  ACTOR,
  change,
  connect,
  counter,
  fresh,
  MIGRATIONS,
  openStore,
  PROJECT,
} from '../counter.fixture.js';
import { Conflict, migrate, Outage, Unit } from '../index.js';

const sequence = (length) => Array.from({ length }, (_, index) => index + 1);

test('concurrent appends from four stores leave no gap and no double winner', async () => {
  const url = await createDatabase();
  const stores = await Promise.all(sequence(4).map(() => openStore(connect(url))));
  const { log, views } = stores[0];
  // A reader that follows the head would miss an event if positions were not in commit order.
  const followed = [];
  let writing = true;
  const follow = async () => followed.push(...(await log.read({ after: followed.at(-1)?.position ?? 0 })));
  const following = (async () => {
    while (writing) await follow();
  })();

  let conflicts = 0;
  const command = fc.record({
    store: fc.nat(3),
    streams: fc.subarray([0, 1, 2, 3, 4, 5], { minLength: 1, maxLength: 2 }),
  });
  const writers = fc.array(fc.array(command, { minLength: 1, maxLength: 5 }), {
    minLength: 8,
    maxLength: 16,
  });
  const property = fc.asyncProperty(writers, async (scripts) => {
    const ids = sequence(6).map(fresh);
    const won = ids.map(() => []);
    const run = async ({ store, streams }) => {
      const unit = new Unit(stores[store].draft(), { actor: ACTOR });
      const totals = [];
      for (const id of streams.map((index) => ids[index])) {
        await unit.load(counter, PROJECT, id);
        totals.push(
          unit.append(counter, { projectId: PROJECT, id }, [{ type: 'counter.changed', add: 1 }]).total,
        );
      }
      try {
        await stores[store].commit(unit.draft);
        for (const [n, index] of streams.entries()) won[index].push(totals[n]);
      } catch (error) {
        expect(error).toBeInstanceOf(Conflict);
        conflicts++;
      }
    };
    await Promise.all(
      scripts.map(async (script) => {
        for (const step of script) await run(step);
      }),
    );
    for (const [index, id] of ids.entries()) {
      const versions = (await log.read({ streamId: id })).map(({ version }) => version);
      expect(versions).toEqual(sequence(versions.length));
      expect(won[index].sort((a, b) => a - b)).toEqual(versions);
      expect((await views.state(counter, PROJECT, id))?.total ?? 0).toBe(versions.length);
    }
  });
  await fc.assert(property, { seed: 2, numRuns: 20 }).finally(() => (writing = false));
  await following;
  await follow();
  expect(followed.map(({ position }) => position)).toEqual(sequence((await log.head()).position));
  expect(conflicts).toBeGreaterThan(0);
});

test('replicas that start together run each migration once', async () => {
  const url = await createDatabase();
  const migrations = [...MIGRATIONS, { name: 'once', sql: 'create table once as select 1 as n' }];
  await Promise.all(sequence(6).map(() => migrate(connect(url), migrations)));
  const database = connect(url);
  expect(await database.query('select n from once, log_identity')).toEqual([{ n: 1 }]);
  // An older release starts on a newer schema.
  await migrate(database, MIGRATIONS);
  expect(await database.query('select name from migrations')).toHaveLength(migrations.length);
});

test('while the log is locked, appends fail as an outage and none of them lands later', async () => {
  const url = await createDatabase();
  const store = await openStore(connect(url));
  const blocker = new pg.Client(url);
  await blocker.connect();
  await blocker.query('begin; lock table events');
  const results = await Promise.allSettled(sequence(50).map(() => change(store, fresh())));
  await blocker.end();
  expect(results.map(({ reason }) => reason?.constructor)).toEqual(Array(50).fill(Outage));
  await eventually(() => change(store, fresh()));
  expect((await store.log.head()).position).toBe(1);
});

test('the queue of commits is bounded', async () => {
  const store = await openStore(connect(await createDatabase()));
  const results = await Promise.allSettled(sequence(10_005).map(() => store.commit(store.draft())));
  expect(results.flatMap(({ reason }) => reason?.constructor ?? [])).toEqual(Array(5).fill(Outage));
});

test('a database that is away is an outage, and bad SQL is not', async () => {
  await expect(connect(`postgres://127.0.0.1:${await freePort()}`).query('select 1')).rejects.toThrow(Outage);
  const database = connect(await createDatabase());
  await expect(database.query('select nothing')).rejects.not.toThrow(Outage);
  await expect(database.query('select pg_terminate_backend(pg_backend_pid())')).rejects.toThrow(Outage);
  expect(await database.query('select 1 as n')).toEqual([{ n: 1 }]);
});
