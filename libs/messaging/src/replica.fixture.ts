import { systemActor } from '@countersign/contracts';
import type { Aggregate } from '@countersign/contracts';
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
} from '@countersign/event-store';
import type { Log } from '@countersign/event-store';
import { createDatabase, eventually } from '@countersign/testing';
import { Consumer, ConsumerLedger, LogTail, startRelay } from './index.js';
import type { Broker, Reaction } from './index.js';

export const PROJECT = newId(0);
export const fresh = () => newId(Date.now());

const note: Aggregate = {
  kind: 'note',
  table: 'notes',
  evolve: (_, event, { streamId: id, projectId }) => ({ id, projectId, ...event }),
  columns: ({ slug }) => ({ slug }),
};

export const write = (unit, event, id = fresh()) => unit.append(note, { projectId: PROJECT, id }, [event]);

/** Answers each `note.written` with a `note.echoed`, so the log shows what was handled, how often and in what order. */
export const echo: Reaction = {
  types: ['note.written'],
  handle: async ({ event }, unit) =>
    void write(unit, { type: 'note.echoed', text: event.text, slug: event.claims }),
};

/** One database, and replicas of a service on it. */
export class Cluster {
  readonly logged: string[] = [];
  readonly log: Log = {
    info: () => undefined,
    warn: (_, text) => this.logged.push(text),
    error: (_, text) => this.logged.push(text),
  };
  store: EventStore;
  ledger: ConsumerLedger;
  private url: string;
  private readonly closers: (() => Promise<unknown>)[] = [];

  constructor(private readonly makeBroker: (cluster: Cluster) => Broker) {}

  async start() {
    this.url = await createDatabase();
    this.store = await this.openStore();
    this.ledger = new ConsumerLedger(this.store.database);
    return this;
  }

  async stop() {
    for (const close of this.closers.reverse()) await close();
  }

  async broker() {
    const broker = this.makeBroker(this);
    this.closers.push(() => broker.close());
    await eventually(() => expect(broker.connected).toBe(true));
    return broker;
  }

  background() {
    const background = new Background(this.log);
    this.closers.push(() => background.stop());
    return background;
  }

  /** A replica with the relay, as the gateway has. */
  async gateway() {
    const [store, broker] = [await this.openStore(), await this.broker()];
    const background = this.background();
    store.onCommitted((batch) => broker.announce(batch));
    const tail = new LogTail(store, broker);
    await tail.start(background);
    await startRelay(store, tail, broker, background);
    return { store, broker, tail, background };
  }

  async consumer(reaction: Partial<Reaction> = {}) {
    const [store, broker] = [await this.openStore(), await this.broker()];
    const background = this.background();
    store.onCommitted((batch) => broker.announce(batch));
    await new Consumer('echo', [{ ...echo, ...reaction }], store, background).start(broker);
    return background;
  }

  /** Writes a note. Unless a gateway's store is given, the broker hears nothing of it. */
  async write(text: unknown, { store = this.store, id = fresh(), claims = undefined } = {}) {
    await store.transact(systemActor('test'), async (unit) => {
      await unit.load(note, PROJECT, id);
      write(unit, { type: 'note.written', text, claims }, id);
    });
    return id;
  }

  async texts(type = 'note.echoed') {
    return (await this.store.log.read({ types: [type] })).map(({ event }) => event.text);
  }

  /** Waits until the consumer's cursor is at the head of the log, and gives what it has echoed. */
  async echoed() {
    await eventually(async () => expect(await this.ledger.lags()).toMatchObject([{ lag: 0 }]));
    return this.texts();
  }

  private async openStore() {
    const database = Database.connect(this.url, 4);
    this.closers.push(() => database.close());
    await migrate(database, [
      ...storeMigrations,
      { name: 'notes', sql: viewTable('notes', 'slug text unique') },
    ]);
    return EventStore.open(database, new Sealer(Buffer.alloc(32)), new Clock());
  }
}
