import { createDatabase, startPostgres } from '@countersign/testing';
import { change, connect, fresh, openStore } from '../counter.fixture.js';

const nameOf = (url) => new URL(url).pathname.slice(1);

test.each([
  ['default_transaction_isolation', 'serializable'],
  ['DateStyle', 'German, DMY'],
])('a database whose %s is %s is refused by name', async (setting, value) => {
  const url = await createDatabase();
  await connect(url).query(`alter database ${nameOf(url)} set ${setting} = '${value}'`);
  await expect(openStore(connect(url))).rejects.toThrow(`PostgreSQL's ${setting} is "${value}". Run: alter`);
});

test('a database that cannot hold every character is refused', async () => {
  const url = await createDatabase();
  await connect(url).query(`create database ${nameOf(url)}_latin encoding 'LATIN1' template template0`);
  await expect(openStore(connect(`${url}_latin`))).rejects.toThrow('server_encoding is "LATIN1"');
});

test('an acknowledged commit survives a crash of a server that has synchronous_commit off', async () => {
  const postgres = await startPostgres();
  try {
    const database = connect(postgres.url);
    for (const setting of ['synchronous_commit = off', 'wal_writer_delay = 10000'])
      await database.query(`alter system set ${setting}`);
    await postgres.restart();
    const store = await openStore(connect(postgres.url));
    for (let commit = 0; commit < 5; commit++) await change(store, fresh());
    await postgres.crash();
    await postgres.restart();
    expect(await connect(postgres.url).query('select count(*) from events')).toEqual([{ count: 5 }]);
  } finally {
    await postgres.stop();
  }
});
