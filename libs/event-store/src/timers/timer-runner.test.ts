import { once } from 'node:events';
import { createDatabase, eventually } from '@countersign/testing';
import { ACTOR, change, connect, counter, fresh, loops, openStore, PROJECT } from '../counter.fixture.js';
import { TimerRunner } from '../index.js';
import type { EventStore } from '../index.js';

let url: string;
let store: EventStore;
let now: number;
let release: AbortController;
const clock = { now: () => now };

beforeEach(async () => {
  [url, now, release] = [await createDatabase(), Date.now(), new AbortController()];
  store = await openStore(connect(url), { clock });
});

/** A replica that notes each run, does `work`, and clears the timer. */
async function replica(work = (state): unknown => state, limits = {}) {
  const own = await openStore(connect(url), { clock });
  const { background, logged } = loops();
  const ran: string[] = [];
  const run = async ({ state }) => {
    ran.push(state.id);
    await work(state);
    await change(own, state.id, {});
  };
  new TimerRunner(own, background, { aggregate: counter, concurrency: 8, run, ...limits }).start();
  return { store: own, ran, logged, background };
}

const held = () => release.signal.aborted || once(release.signal, 'abort');
const set = async (timer = {}, on = store) =>
  (await change(on, fresh(), { timer: { dueAt: now, ...timer } })).id;
const timers = () => store.database.query<Record<string, unknown>>('select * from timers order by stream_id');
const drained = () => eventually(async () => expect(await timers()).toEqual([]));
const endLeases = () => store.database.query(`update timers set leased_until = now() - interval '1 second'`);

test('a timer fires when it is due, and a cleared one never does', async () => {
  const [later, cleared] = [await set({ dueAt: now + 1 }), await set({ dueAt: now + 1 })];
  const due = await set();
  const { ran } = await replica();
  await eventually(async () => expect(await timers()).toHaveLength(2));
  expect(ran).toEqual([due]);
  await change(store, cleared, {});
  now++;
  await drained();
  expect(ran).toEqual([due, later]);
});

test('a timer that is already due starts with its commit, without a poll', async () => {
  const { ran, store: own } = await replica(held);
  const id = await set({}, own);
  expect(ran).toEqual([id]);
  expect(await timers()).toMatchObject([{ leased_by: own.replicaId }]);
  release.abort();
});

test('three replicas run each of 200 timers once', async () => {
  const replicas = await Promise.all([replica(), replica(), replica()]);
  const writers = [store, ...replicas.map((one) => one.store)];
  const ids = await Promise.all(Array.from({ length: 200 }, (_, n) => set({}, writers[n % 4])));
  await drained();
  expect(replicas.flatMap(({ ran }) => ran).sort()).toEqual(ids.sort());
});

test('a lease is renewed while its work runs', async () => {
  const first = await replica(held);
  await set({}, first.store);
  const second = await replica();
  const [{ leased_until }] = await timers();
  await eventually(async () => expect(+(await timers())[0].leased_until).toBeGreaterThan(+leased_until));
  release.abort();
  await drained();
  expect(second.ran).toEqual([]);
});

test('a dead replica’s timer is taken over when its lease ends, and not before', async () => {
  const orphan = await set();
  await store.database.query(`update timers set leased_by = $1, leased_until = now() + interval '1 hour'`, [
    fresh(),
  ]);
  const free = await set();
  const { ran } = await replica();
  await eventually(async () => expect(await timers()).toHaveLength(1));
  expect(ran).toEqual([free]);
  await endLeases();
  await drained();
  expect(ran).toEqual([free, orphan]);
});

test('work that throws is logged and fires again', async () => {
  let failures = 1;
  const { ran, logged } = await replica(() => failures-- > 0 && Promise.reject(new Error('broken')));
  const id = await set();
  await eventually(() => expect(logged).toEqual(['a timer failed and will fire again']));
  await endLeases();
  await drained();
  expect(ran).toEqual([id, id]);
});

test('a full lane holds back only itself', async () => {
  const slow = await Promise.all(Array.from({ length: 20 }, () => set({ lane: 'slow', dueAt: now - 1 })));
  const quick = await Promise.all(Array.from({ length: 20 }, () => set({ lane: 'quick' })));
  const { ran } = await replica(({ timer }) => timer.lane === 'slow' && held(), { laneConcurrency: 2 });
  await eventually(async () => expect(await timers()).toHaveLength(20));
  expect(ran.filter((id) => slow.includes(id))).toHaveLength(2);
  release.abort();
  await drained();
  expect(ran.sort()).toEqual([...slow, ...quick].sort());
});

test('a queue runs one at a time and in order, across replicas', async () => {
  for (const position of [5, 3, 1, 4, 2]) await set({ queue: { name: 'q', position } });
  const steps = [];
  const work = async ({ timer }) => {
    steps.push(timer.queue.position);
    await timers();
    steps.push(timer.queue.position);
  };
  await Promise.all([replica(work), replica(work)]);
  await drained();
  expect(steps).toEqual([1, 1, 2, 2, 3, 3, 4, 4, 5, 5]);
});

test('a commit that fails gives back the slot that it took', async () => {
  const { ran, store: own } = await replica(undefined, { concurrency: 1 });
  await expect(change(own, fresh(), { small: 1e6, timer: { dueAt: now } })).rejects.toThrow('out of range');
  const broken = { ...counter, columns: () => JSON.parse('broken') };
  const both = own.transact(ACTOR, (unit) => {
    for (const aggregate of [counter, broken])
      unit.append(aggregate, { projectId: PROJECT, id: fresh() }, [
        { type: 'counter.changed', timer: { dueAt: now } },
      ]);
  });
  await expect(both).rejects.toThrow('JSON');
  const id = await set({}, own);
  expect(ran).toEqual([id]);
});

test('shutdown finishes the work in hand and starts no more', async () => {
  const { ran, background, store: own } = await replica(held);
  const inHand = await set({}, own);
  const stopped = background.stop();
  const late = await set({}, own);
  release.abort();
  await stopped;
  expect(ran).toEqual([inHand]);
  expect(await timers()).toMatchObject([{ stream_id: late, leased_by: null }]);
});
