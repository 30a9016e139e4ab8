import { systemActor } from '@countersign/contracts';
import type { Aggregate, Timer } from '@countersign/contracts';
import { Sealer } from '@countersign/crypto';
import {
  Background,
  Clock,
  Database,
  EventStore,
  migrate,
  newId,
  storeMigrations,
  viewTable,
} from './index.js';

export interface Counter {
  id: string;
  projectId: string;
  total: number;
  name?: string;
  small?: number;
  timer?: Timer;
}
export type Change = Partial<Counter> & { add?: number };

export const counter: Aggregate<Counter, Change & { type: string }> = {
  kind: 'counter',
  table: 'counters',
  evolve: (state, { add = 0, name, small, timer }, { streamId: id, projectId }) => ({
    id,
    projectId,
    total: (state?.total ?? 0) + add,
    name: name ?? state?.name,
    small,
    timer,
  }),
  columns: ({ name, small }) => ({ name, small }),
  timer: ({ timer }) => timer,
};

export const PROJECT = newId(0);
export const ACTOR = systemActor('test');
export const MIGRATIONS = [
  ...storeMigrations,
  { name: 'counters-1', sql: viewTable('counters', 'name text unique, small smallint') },
];

export const fresh = () => newId(Date.now());

export async function openStore(database: Database, { key = 1, clock = new Clock() } = {}) {
  await migrate(database, MIGRATIONS);
  return EventStore.open(database, new Sealer(Buffer.alloc(32, key)), clock);
}

/** Loads the counter, or starts it, and appends one event. */
export function change(store: EventStore, id: string, what: Change = { add: 1 }) {
  return store.transact(ACTOR, async (unit) => {
    await unit.load(counter, PROJECT, id);
    return unit.append(counter, { projectId: PROJECT, id }, [{ type: 'counter.changed', ...what }]);
  });
}

const closers: (() => Promise<unknown>)[] = [];
afterEach(async () => {
  for (const close of closers.splice(0).reverse()) await close();
});

/** A pool that lasts for the current test. */
export function connect(url: string) {
  const database = Database.connect(url, 4);
  closers.push(() => database.close());
  return database;
}

/** Loops that last for the current test, and the messages that they logged. */
export function loops() {
  const logged: string[] = [];
  const note = (_: object, message: string) => void logged.push(message);
  const background = new Background({ info: note, warn: note, error: note });
  closers.push(() => background.stop());
  return { background, logged };
}
