// The yardstick: one durable SQL statement a request, with no authentication, validation, log, signature or retry.
import { createServer, request as post } from 'node:http';
import { text } from 'node:stream/consumers';
import pg from 'pg';

const pool = new pg.Pool({ connectionString: process.env.DATABASE_URL });
await pool.query(`
  create table requests (
    id uuid primary key default gen_random_uuid(), position bigserial, status text not null default 'pending',
    payload json not null, callback_url text);
  create index on requests (status, position)`);

const STATEMENTS = {
  create: 'insert into requests (payload, callback_url) values ($1, $2) returning *',
  get: 'select * from requests where id = $1',
  page: `select * from requests where status = 'pending' order by position desc limit 50`,
  decide: `update requests set status = 'decided' where id = $1 and status = 'pending' returning *`,
};

async function execute(name, ...values) {
  return (await pool.query({ name, text: STATEMENTS[name], values })).rows;
}

async function answer(request) {
  const id = /\/reviews\/([\w-]+)/.exec(request.url)?.[1];
  if (request.method === 'GET') return id ? (await execute('get', id))[0] : { items: await execute('page') };
  const { payload, callback_url } = JSON.parse(await text(request));
  if (!id) return (await execute('create', payload, callback_url))[0];
  const [row] = await execute('decide', id);
  if (row.callback_url) {
    const news = { review_id: id, suggested_value: row.payload, approved_value: row.payload };
    post(row.callback_url, { method: 'POST' }, (reply) => reply.resume()).end(JSON.stringify(news));
  }
  return row;
}

createServer(async (request, response) => response.end(JSON.stringify(await answer(request)))).listen(
  Number(process.env.PORT),
  '127.0.0.1',
  () => console.log('The baseline is ready'),
);
