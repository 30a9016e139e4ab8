import { systemActor } from '@countersign/contracts';
import { Sealer } from '@countersign/crypto';
import {
  Background,
  Clock,
  Database,
  EventStore,
  migrate,
  newId,
  storeMigrations,
} from '@countersign/event-store';
import { createDatabase } from '@countersign/testing';
import { DecisionModel } from '../model/index.js';
import { learning } from './index.js';
import { ModelSnapshots } from './model-snapshots.js';
import { loadModelStream, modelAggregate } from './model-stream.js';
import { Models, SNAPSHOT_EVERY } from './models.js';
import { teach } from './teach.js';

let database, store;
beforeAll(async () => {
  database = Database.connect(await createDatabase());
  await migrate(database, [...storeMigrations, ...learning.migrations]);
  store = await EventStore.open(database, new Sealer(Buffer.alloc(32)), new Clock());
});
afterAll(() => database.close());

const replica = (budget?) =>
  new Models(database, new ModelSnapshots(database), new Background(console), budget);

const lessons = (count, agent = 'a') =>
  Array.from({ length: count }, (_, n) => ({
    type: 'model.unit_learned',
    workUnitId: `${agent}${n}`,
    input: { reviews: [agent, 'b'].map((agent, seat) => ({ agent, answer: n % (3 + seat) ? 'yes' : 'no' })) },
  }));

const append = (projectId, events) =>
  store.transact(systemActor('test'), async (unit) =>
    unit.append(modelAggregate, await loadModelStream(unit, projectId), events),
  );

function taught(...batches) {
  const model = DecisionModel.create();
  for (const event of batches.flat()) teach(model, event);
  return JSON.stringify(model.snapshot());
}

const stateOf = async (models, projectId) => JSON.stringify((await models.current(projectId)).snapshot());
const cutLog = (projectId, versions) =>
  database.script(`set local session_replication_role = replica;
    delete from events where project_id = '${projectId}' and version ${versions}`);

test('replicas that read at any moment, many times at once, learn each event once and in order', async () => {
  const [projectId, all] = [newId(1), lessons(75)];
  const replicas = [replica(), replica()];
  for (let from = 0; from < all.length; from += 25) {
    const reads = [...replicas, ...replicas].map((models) => models.current(projectId));
    await Promise.all([append(projectId, all.slice(from, from + 25)), ...reads]);
  }
  for (const models of replicas) expect(await stateOf(models, projectId)).toBe(taught(all));
  expect(await stateOf(replicas[0], newId(1))).toBe(taught());
});

test('a restart carries on from the snapshot, without the events before it', async () => {
  const [projectId, early, late] = [newId(1), lessons(SNAPSHOT_EVERY), lessons(5, 'c')];
  await append(projectId, early);
  await replica().current(projectId);
  await append(projectId, late);
  await cutLog(projectId, `< ${SNAPSHOT_EVERY}`);
  expect(await stateOf(replica(), projectId)).toBe(taught(early, late));
});

test('what was learned from events that the log no longer holds is forgotten', async () => {
  const [projectId, models, all] = [newId(1), replica(), lessons(SNAPSHOT_EVERY)];
  await append(projectId, all);
  await models.current(projectId);
  await cutLog(projectId, '> 4');
  expect(await stateOf(models, projectId)).toBe(taught(all.slice(0, 3)));
});

test('past its budget a replica lets go of the idlest project, and learns it again when asked', async () => {
  const [idle, busy, models] = [newId(1), newId(1), replica(100_000)];
  for (const projectId of [idle, busy]) await append(projectId, lessons(15));
  const held = await models.current(idle);
  expect(await models.current(idle)).toBe(held);
  await models.current(busy);
  expect(await models.current(idle)).not.toBe(held);
  expect(await stateOf(models, idle)).toBe(taught(lessons(15)));
});
