import { spawn } from 'node:child_process';
import { chmodSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Database } from '@countersign/event-store';
import { ensureProgram, eventually, freePort, temporaryFolder } from '@countersign/testing';

/** PgBouncer in transaction mode. It has few server connections, hands them out in turn, and wipes each after use. */
export async function startPgBouncer(databaseUrl: string) {
  const target = new URL(databaseUrl);
  const [folder, port] = [temporaryFolder(), await freePort()];
  chmodSync(folder, 0o755);
  writeFileSync(join(folder, 'users.txt'), '"postgres" "right"\n');
  writeFileSync(
    join(folder, 'pgbouncer.ini'),
    `[databases]
* = host=127.0.0.1 port=${target.port}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = md5
auth_file = users.txt
pool_mode = transaction
default_pool_size = 3
server_round_robin = 1
server_reset_query_always = 1
`,
  );
  const child = spawn(await ensureProgram('pgbouncer', 'pgbouncer'), ['pgbouncer.ini'], {
    cwd: folder,
    stdio: 'ignore',
    // It refuses to run as root.
    ...(process.getuid?.() === 0 && { uid: 65534, gid: 65534 }),
  });
  const url = `postgres://postgres:right@127.0.0.1:${port}${target.pathname}`;
  const database = Database.connect(url);
  await eventually(() => database.query('select 1')).finally(() => database.close());
  return { url, stop: () => void child.kill('SIGKILL') };
}
