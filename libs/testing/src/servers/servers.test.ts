import { connect } from 'nats';
import pg from 'pg';
import { createDatabase, startNats, startPostgres } from '../index.js';

async function query(url, statement) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(statement).finally(() => client.end())).rows;
}

async function withStreams(url, use) {
  const connection = await connect({ servers: url, reconnect: false });
  return use((await connection.jetstreamManager()).streams).finally(() => connection.close());
}

test('each database on the shared server starts empty', async () => {
  const [first, second] = await Promise.all([createDatabase(), createDatabase()]);
  await query(first, 'create table notes (body text)');
  expect(await query(second, "select to_regclass('notes') as found")).toEqual([{ found: null }]);
  expect(await query(second, 'show max_connections')).toEqual([{ max_connections: '400' }]);
});

test('PostgreSQL keeps its port and its commits across a crash and a restart', async () => {
  const server = await startPostgres();
  try {
    expect(await query(server.url, 'show fsync')).toEqual([{ fsync: 'on' }]);
    await query(server.url, 'create table kept as select 1 as n');
    await query(server.url, 'create unlogged table lost as select 1 as n');
    await server.restart();
    expect(await query(server.url, 'table lost')).toEqual([{ n: 1 }]);

    await server.crash();
    await expect(query(server.url, 'select 1')).rejects.toThrow();
    await server.restart();
    expect(await query(server.url, 'table kept')).toEqual([{ n: 1 }]);
    // Only crash recovery empties an unlogged table.
    expect(await query(server.url, 'table lost')).toEqual([]);
  } finally {
    await server.stop();
  }
});

test('NATS keeps its streams across a crash, and loses them in a wipe', async () => {
  const server = await startNats();
  const names = () => withStreams(server.url, (streams) => streams.names().next());
  try {
    await withStreams(server.url, (streams) => streams.add({ name: 'log' }));
    await server.crash();
    await expect(names()).rejects.toThrow();
    await server.restart();
    expect(await names()).toEqual(['log']);
    await server.wipe();
    expect(await names()).toEqual([]);
  } finally {
    await server.stop();
  }
});
