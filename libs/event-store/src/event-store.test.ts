import { ExactJson, upcast } from '@countersign/contracts';
import { createDatabase, temporaryFolder } from '@countersign/testing';
import { ACTOR, change, counter, fresh, openStore, PROJECT } from './counter.fixture.js';
import { Conflict, Database, Duplicate, loadEmbedded, migrate, Unit } from './index.js';
import type { EventStore } from './index.js';

describe.each([
  ['PostgreSQL', async () => Database.connect(await createDatabase())],
  ['PGlite', async () => (await loadEmbedded()).openEmbedded(temporaryFolder())],
])('the store on %s', (_, open) => {
  let store: EventStore;
  beforeAll(async () => (store = await openStore(await open())));
  afterAll(() => store.database.close());

  const stateOf = (id) => store.views.state(counter, PROJECT, id);
  const drafted = async (id, what = {}, also = (unit: Unit): unknown => unit) => {
    const unit = new Unit(store.draft(), { actor: ACTOR });
    await unit.load(counter, PROJECT, id);
    unit.append(counter, { projectId: PROJECT, id }, [{ type: 'counter.changed', add: 1, ...what }]);
    await also(unit);
    return unit.draft;
  };
  const outcomes = async (drafts) =>
    (await Promise.allSettled(drafts.map((draft) => store.commit(draft)))).map((result) =>
      result.status === 'fulfilled' ? 'committed' : (result.reason.code ?? result.reason.constructor),
    );

  test('an event is read back as it was announced, with its view', async () => {
    const announced = [];
    store.onCommitted((batch) => announced.push(batch));
    const [id, before] = [fresh(), await store.log.head()];
    await change(store, id, { add: 2 });
    const events = await store.log.read({ streamId: id });
    expect(events).toEqual([
      {
        position: before.position + 1,
        projectId: PROJECT,
        streamId: id,
        version: 1,
        at: expect.any(Number),
        actor: ACTOR,
        event: { type: 'counter.changed', add: 2 },
      },
    ]);
    expect(announced).toEqual([{ after: before, events }]);
    expect(await stateOf(id)).toEqual({ id, projectId: PROJECT, total: 2 });
    expect(await store.views.state(counter, fresh(), id)).toBeUndefined();
  });

  test('a unit finds streams by their columns, as its own draft leaves them', async () => {
    const [kept, moved, other, added] = Array.from({ length: 4 }, fresh).sort();
    await Promise.all([kept, moved, other].map((id) => change(store, id, { small: id === other ? 8 : 7 })));
    const unit = new Unit(await drafted(moved, { small: 8 }), { actor: ACTOR });
    unit.append(counter, { projectId: PROJECT, id: added }, [{ type: 'counter.changed', small: 7 }]);
    const ids = async (small, project = PROJECT) =>
      (await unit.find(counter, project, { small })).map(({ id }) => id);
    expect(await Promise.all([ids(7), ids(8), ids(9), ids(7, fresh())])).toEqual([
      [kept, added],
      [moved, other],
      [],
      [],
    ]);
  });

  test('a conflict, a duplicate and a bad row each fail only their own commit, and store nothing', async () => {
    const ids = Array.from({ length: 7 }, fresh);
    const stale = await drafted(ids[1]);
    await change(store, ids[1], { name: 'taken' });
    const { position } = await store.log.head();
    let content;
    const drafts = [
      await drafted(ids[0]),
      stale,
      await drafted(ids[2]),
      await drafted(ids[3], { name: 'taken' }),
      await drafted(ids[4]),
      await drafted(
        ids[5],
        { small: 1e6 },
        (unit) => (content = unit.putContent(ids[5], new ExactJson('1'))),
      ),
      await drafted(ids[6]),
    ];
    const ok = 'committed';
    expect(await outcomes(drafts)).toEqual([ok, Conflict, ok, Duplicate, ok, '22003', ok]);
    expect(
      (await store.log.read({ after: position })).map((event) => [event.position, event.streamId]),
    ).toEqual([0, 2, 4, 6].map((index, n) => [position + n + 1, ids[index]]));
    expect(await store.vault.read(content)).toBeUndefined();
    expect(await stateOf(ids[5])).toBeUndefined();
  });

  test('of commits to one stream in one batch, the first wins', async () => {
    const id = fresh();
    const drafts = await Promise.all([1, 2, 3].map((add) => drafted(id, { add })));
    expect(await outcomes(drafts)).toEqual(['committed', Conflict, Conflict]);
    expect(await stateOf(id)).toMatchObject({ total: 1 });
  });

  test('a stream that was only read guards the commit too', async () => {
    const [read, written] = [fresh(), fresh()];
    await change(store, read);
    const reader = await drafted(written, {}, (unit) => unit.load(counter, PROJECT, read));
    expect(await outcomes([await drafted(read), reader])).toEqual(['committed', Conflict]);
  });

  test('a command that loses a race runs again', async () => {
    const id = fresh();
    await Promise.all(Array.from({ length: 10 }, () => change(store, id)));
    expect(await stateOf(id)).toMatchObject({ total: 10 });
  });

  test('a cursor moves once for each revision, and only to an event in the log', async () => {
    await store.database.query(`insert into cursors (name) values ('reader')`);
    await change(store, fresh());
    const to = await store.log.head();
    const move = async (revision, mark) =>
      store.commit(await drafted(fresh()), { name: 'reader', revision, to: mark });
    await move(0, to);
    await expect(move(0, to)).rejects.toThrow(Conflict);
    await expect(move(1, { ...to, at: to.at + 1 })).rejects.toThrow(Conflict);
    await expect(move(1, { ...to, position: 1e9 })).rejects.toThrow(Conflict);
    expect((await store.log.head()).position).toBe(to.position + 1);
  });

  test.each(['update events set version = 0', 'delete from events', 'truncate events'])(
    'the log refuses: %s',
    (statement) => expect(store.database.query(statement)).rejects.toThrow('events is append-only'),
  );

  test('separators, NUL and lone surrogates survive in events, states, content and secrets', async () => {
    const [id, text] = [fresh(), `\0\x15\x1e\x1f\\'"{},\n😀`];
    const name = `${text}\ud800`;
    const json = `{\n\t"b": 9007199254740993, "a": ${JSON.stringify(name)}}`;
    let content, secret;
    const draft = await drafted(id, { name }, (unit) => {
      content = unit.putContent(id, new ExactJson(json));
      secret = unit.putSecret(id, text);
    });
    await store.commit(draft);
    expect((await store.log.read({ streamId: id }))[0].event).toMatchObject({ name });
    expect(await stateOf(id)).toMatchObject({ name });
    expect((await store.vault.read(content)).text).toBe(json);
    expect(await store.vault.open(secret)).toBe(text);
  });

  test('secrets are stored sealed, and erasing takes one owner’s alone', async () => {
    const owners = [fresh(), fresh()];
    const refs = await store.transact(ACTOR, (unit) =>
      owners.map((owner) => [
        unit.putContent(owner, new ExactJson('7')),
        unit.putSecret(owner, 'in the clear'),
      ]),
    );
    expect(JSON.stringify(await store.database.query('select * from secrets'))).not.toContain('in the clear');
    await store.transact(ACTOR, (unit) => unit.erase(owners[0]));
    const read = async ([content, secret]) => [
      (await store.vault.read(content))?.text,
      await store.vault.open(secret),
    ];
    expect(await Promise.all(refs.map(read))).toEqual([
      [undefined, undefined],
      ['7', 'in the clear'],
    ]);
  });

  test('a lease has one holder until it runs out or is released', async () => {
    const other = await openStore(store.database);
    const holders = async () => [await store.holdLease('job'), await other.holdLease('job')];
    expect(await holders()).toEqual([true, false]);
    await store.database.query(`update leases set until = now() - interval '1 second'`);
    expect(await other.holdLease('job')).toBe(true);
    expect(await holders()).toEqual([false, true]);
    await other.releaseLeases();
    expect(await holders()).toEqual([true, false]);
  });

  test('a migration that fails leaves nothing behind, and can be put right', async () => {
    const attempt = (rest) =>
      migrate(store.database, [{ name: 'extra', sql: `create table extra (); ${rest}` }]);
    await expect(attempt('select 1 / 0')).rejects.toThrow('division by zero');
    await attempt('');
    expect(await store.database.query('select * from extra')).toEqual([]);
  });

  test('another master key is refused', () =>
    expect(openStore(store.database, { key: 2 })).rejects.toThrow(
      /COUNTERSIGN_MASTER_KEY is not the master key/,
    ));

  test('an event from a newer release is refused, not misread', async () => {
    const id = fresh();
    await store.database.query(
      `insert into events select max(position) + 1, now(), $1, $1, 1, 2, 'counter.changed', '{}', '{}' from events`,
      [id],
    );
    await expect(store.log.read({ streamId: id })).rejects.toThrow('written by a newer release');
  });
});

test('an old shape goes through each later step, in order', () => {
  const steps = { 'a.b': [({ n }) => ({ count: n }), ({ count }) => ({ counts: [count] })] };
  const shapes = [{ n: 4 }, { count: 4 }, { counts: [4] }];
  for (const [index, shape] of shapes.entries())
    expect(upcast('a.b', index + 1, shape, steps)).toEqual({ type: 'a.b', counts: [4] });
});
