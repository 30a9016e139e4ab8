import 'reflect-metadata';
import { RefusalError, refuse, systemActor } from '@countersign/contracts';
import { Outage } from '@countersign/event-store';
import { eventually, startNats } from '@countersign/testing';
import type { NatsServer } from '@countersign/testing';
import { connect } from 'nats';
import { decodeBatch, encodeBatch } from './brokers/batch-messages.js';
import { connectionOptions, InProcessBroker, LogServer, NatsBroker, ServiceClient } from './index.js';
import { Cluster, echo, fresh, PROJECT } from './replica.fixture.js';

let nats: NatsServer;
let cluster: Cluster;
beforeAll(async () => (nats = await startNats()));
afterAll(() => nats.stop());
afterEach(() => cluster?.stop().then(() => (cluster = undefined)));

const range = (length, from = 0) => Array.from({ length }, (_, index) => from + index);
const namespace = () => cluster.store.logId.slice(0, 8);
const overNats = () =>
  new Cluster(
    ({ log }) =>
      new NatsBroker(
        { connection: connectionOptions(nats.url), namespace: namespace(), streamReplicas: 1 },
        log,
      ),
  );
const inProcess = (broker = new InProcessBroker()) => new Cluster(() => broker);
const batchOf = (after, events) => ({
  after: { position: after?.position ?? 0, at: after?.at ?? 0 },
  events,
});

/** Writes notes until the broker itself has carried one to a subscriber. */
async function expectBrokerCarries(store) {
  const [broker, heard] = [await cluster.broker(), []];
  cluster
    .background()
    .repeat('probe', (signal) => broker.consume('probe', (batch) => heard.push(batch), signal));
  await eventually(async () => {
    await cluster.write('probe', { store });
    expect(heard).not.toEqual([]);
  });
  const [{ after, events }] = heard;
  expect(events).toEqual(await store.log.read({ after: after.position, limit: events.length }));
}

describe.each([
  ['in process', () => inProcess()],
  ['over NATS', overNats],
])('%s', (_, make) => {
  beforeEach(async () => await (cluster = make()).start());

  test('the relay publishes the log, and a consumer handles it once and in order, with no warning', async () => {
    const { store } = await cluster.gateway();
    await cluster.consumer();
    await expectBrokerCarries(store);
    await Promise.all(range(50).map((n) => cluster.write(n, { store })));
    expect(await cluster.echoed()).toEqual(await cluster.texts('note.written'));
    expect(cluster.logged).toEqual([]);
  });

  test('silence is filled from the table, a page at a time', async () => {
    await cluster.consumer({ independent: true });
    await Promise.all(range(1200).map((n) => cluster.write(n)));
    expect(await cluster.echoed()).toEqual(await cluster.texts('note.written'));
  });

  test('events with one subject are handled in turn, beside other subjects and in one commit', async () => {
    for (const text of ['a1', 'a2', 'b1', 'a3']) await cluster.write(text);
    const drafts = new Set();
    await cluster.consumer({
      subject: ({ event }) => event.text[0],
      handle: async (recorded, unit) => {
        drafts.add(unit.draft);
        if (recorded.event.text === 'a1') await eventually(() => expect(unit.draft.events).toHaveLength(1));
        await echo.handle(recorded, unit);
      },
    });
    expect(await cluster.echoed()).toEqual(['b1', 'a1', 'a2', 'a3']);
    expect(drafts.size).toBe(1);
  });

  test('gaps, repeats and a rewound stream change nothing', async () => {
    const broker = await cluster.broker();
    await cluster.consumer();
    for (const n of range(6)) await cluster.write(n);
    const log = await cluster.store.log.read({});
    const publish = (from, to) => broker.publish(batchOf(log[from - 1], log.slice(from, to)));
    for (const [from, to] of [
      [4, 6],
      [0, 2],
      [0, 2],
      [1, 3],
    ])
      await publish(from, to);
    expect(await cluster.echoed()).toEqual(range(6));
    await publish(0, 6);
    await cluster.write(6);
    expect(await cluster.echoed()).toEqual(range(7));
  });

  test('events that only the broker remembers have no effect', async () => {
    const broker = await cluster.broker();
    let sawLost = false;
    await cluster.consumer({ when: ({ event }) => ((sawLost ||= event.text === 'lost'), true) });
    await cluster.write('kept');
    await cluster.echoed();
    const [written, last] = await cluster.store.log.read({});
    const lost = { ...written, position: 3, at: last.at - 1, event: { type: 'note.written', text: 'lost' } };
    await eventually(async () => {
      await broker.publish(batchOf(last, [lost]));
      expect(sawLost).toBe(true);
    });
    await cluster.write('after the restore');
    expect(await cluster.echoed()).toEqual(['kept', 'after the restore']);
  });

  test.each([true, false])('two replicas handle each event once (independent: %s)', async (independent) => {
    const gateways = [await cluster.gateway(), await cluster.gateway()];
    const first = await cluster.consumer({ independent });
    await cluster.consumer({ independent });
    for (const n of range(60)) {
      await cluster.write(n, { store: gateways[n % 2].store });
      if (n === 40) await first.stop();
    }
    expect(await cluster.echoed()).toEqual(range(60));
  });

  test('every replica’s tail sees every event in order, even beside a listener that throws', async () => {
    const gateways = [await cluster.gateway(), await cluster.gateway()];
    const seen = gateways.map(({ tail }) => {
      const positions = [];
      tail.listen(() => JSON.parse('broken'));
      tail.listen(({ events }) => positions.push(...events.map(({ position }) => position)));
      return positions;
    });
    const stores = [cluster.store, ...gateways.map(({ store }) => store)];
    await Promise.all(range(60).map((n) => cluster.write(n, { store: stores[n % 3] })));
    await eventually(() => expect(seen).toEqual([range(60, 1), range(60, 1)]));
  });

  test.each(['reaction', 'filter'])(
    'a %s that throws parks one stream until it is replayed',
    async (part) => {
      let broken = true;
      const check = ({ event }) => {
        if (broken && event.text === 'bad') throw new Error('cannot cope');
        return true;
      };
      const handle = async (recorded, unit) => check(recorded) && echo.handle(recorded, unit);
      const id = await cluster.write('before');
      for (const text of ['bad', 'behind it']) await cluster.write(text, { id });
      await cluster.write('another stream');
      await cluster.consumer({ independent: true, ...(part === 'filter' ? { when: check } : { handle }) });
      expect(await cluster.echoed()).toEqual(['before', 'another stream']);
      const parked = [{ stream_id: id, position: 2, error: 'cannot cope', replay: false }];
      expect(await cluster.ledger.parked()).toMatchObject(parked);

      expect(await cluster.ledger.requestReplay(fresh())).toBe(0);
      expect(await cluster.ledger.requestReplay(id)).toBe(1);
      await eventually(async () => expect(await cluster.ledger.parked()).toMatchObject(parked));

      broken = false;
      await cluster.ledger.requestReplay();
      // Steady traffic must not put the replay off.
      await eventually(async () => {
        await cluster.write('traffic');
        expect(await cluster.ledger.parked()).toEqual([]);
      });
      await cluster.write('afterwards', { id });
      const echoed = (await cluster.echoed()).filter((text) => text !== 'traffic');
      expect(echoed).toEqual(['before', 'another stream', 'bad', 'behind it', 'afterwards']);
    },
  );

  test('a reaction that a unique index always refuses is parked', async () => {
    await cluster.write('first', { claims: 'slug' });
    const id = await cluster.write('second', { claims: 'slug' });
    await cluster.write('third');
    await cluster.consumer({ independent: true });
    expect(await cluster.echoed()).toEqual(['first', 'third']);
    expect(await cluster.ledger.parked()).toMatchObject([{ stream_id: id }]);
  });

  test('an outage waits instead of parking', async () => {
    let outages = 2;
    await cluster.write('patient');
    await cluster.consumer({
      handle: (recorded, unit) =>
        outages-- > 0 ? Promise.reject(new Outage('away')) : echo.handle(recorded, unit),
    });
    expect(await cluster.echoed()).toEqual(['patient']);
    expect(cluster.logged).toEqual(['the echo consumer is waiting']);
  });

  test('a question gets its answer, refusal, outage or fault', async () => {
    const client = new ServiceClient(await cluster.broker());
    const asker = { projectId: PROJECT, actor: systemActor('test') };
    const ask = (input) => client.ask('question', asker, input);
    await expect(ask('anyone?')).rejects.toThrow(Outage);

    const refusal = refuse('conflict', 'taken', 'It is taken.');
    const errors = {
      refuse: new RefusalError(refusal),
      wait: new Outage('away'),
      fail: new Error('a private detail'),
    };
    const broker = await cluster.broker();
    const server = new LogServer('oracle', cluster.store, broker, cluster.background());
    server.addHandler('question', async (asked) =>
      errors[asked.input] ? Promise.reject(errors[asked.input]) : asked,
    );
    await new Promise((done) => server.listen(done));
    expect(await eventually(() => ask('hello'))).toEqual({ ...asker, input: 'hello' });
    await expect(ask('refuse')).rejects.toMatchObject({ refusal: refusal.refused });
    await expect(ask('wait')).rejects.toThrow(new Outage('away'));
    await expect(ask('fail')).rejects.toThrow('oracle failed; its log has the cause.');

    await server.close();
    await eventually(() => expect(ask('still there?')).rejects.toThrow(Outage));
  });
});

describe('when NATS', () => {
  const withAdmin = async (work) => {
    const connection = await connect({ servers: nats.url });
    await work(connection);
    await connection.drain();
  };
  const sendRubbish = (connection) => {
    for (const text of ['not JSON', '{}', '{"events":[]}', '{"events":[{"position":9}],"shapes":1}'])
      for (const subject of ['log', 'committed'])
        connection.publish(`countersign.${namespace()}.${subject}`, Buffer.from(text));
  };
  const deleteStream = async (connection) =>
    (await connection.jetstreamManager()).streams.delete(`COUNTERSIGN_${namespace()}`);

  test.each([
    ['is down for a while', () => nats.crash(), () => nats.restart()],
    ['loses its store', () => nats.wipe(), () => undefined],
    ['has its stream deleted', () => withAdmin(deleteStream), () => undefined],
    ['carries rubbish', () => withAdmin(sendRubbish), () => undefined],
  ])('%s, nothing is lost and it is used again', async (_, fault, mend) => {
    await (cluster = overNats()).start();
    const { store } = await cluster.gateway();
    await cluster.consumer();
    await cluster.write('before', { store });
    await cluster.echoed();
    await fault();
    await cluster.write('during', { store });
    expect(await cluster.echoed()).toEqual(['before', 'during']);
    await mend();
    await expectBrokerCarries(store);
    expect(cluster.logged.filter((text) => text.endsWith('failed'))).toEqual([]);
  });
});

describe('broker messages', () => {
  const events = range(9, 1).map((position) => ({
    position,
    at: position,
    event: { type: 'a.b', text: 'é'.repeat(position === 5 ? 500 : 50) },
  }));

  test('a large batch is split into messages that fit, leaving out an event that cannot', () => {
    const messages = encodeBatch(batchOf(undefined, events), 500);
    expect(Math.max(...messages.map(({ length }) => length))).toBeLessThanOrEqual(500);
    const batches = messages.map((bytes) => decodeBatch(bytes.toString()));
    expect(batches.flatMap((batch) => batch.events)).toEqual(events.filter(({ position }) => position !== 5));
    for (const { after, events } of batches) expect(after.at).toBe(events[0].at - 1);
  });

  test('a batch in another release’s shapes is left to the table', () => {
    const message = JSON.parse(encodeBatch(batchOf(undefined, events), 1e6)[0].toString());
    expect(decodeBatch(JSON.stringify({ ...message, shapes: message.shapes + 1 }))).toBeUndefined();
  });
});

test.each([
  ['nats://a:4222, nats://b:4222', { servers: ['a:4222', 'b:4222'] }],
  ['tls://me:p%40ss@a:4222', { servers: ['a:4222'], tls: {}, user: 'me', pass: 'p@ss' }],
  ['nats://token@a', { servers: ['a'], token: 'token' }],
])('%s is read as connection options', (url, options) => expect(connectionOptions(url)).toEqual(options));
