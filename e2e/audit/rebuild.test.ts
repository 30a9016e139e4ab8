import { eventually, inBothModes } from '../support/index.js';
import { backUp, download, sql, succeeds, tablesIn } from './support.js';
import { ALL_SERVICES, runWorkload } from './workload.js';

const SEED = 20270102;

inBothModes({ services: ALL_SERVICES }, (deployment) => {
  /** All that is stored, apart from the bookkeeping of loops and counters that count nothing. */
  async function stored() {
    const { cursors, audit_heads, audit_nodes, audit_blocks, ...tables } = tablesIn(
      (await backUp(deployment.env)).file,
    );
    tables.review_counts = tables.review_counts.filter(({ reviews }) => reviews !== '0');
    return tables;
  }

  /** Reactions may still be on their way when the workload ends. */
  async function storedAtRest() {
    return eventually(
      async () => {
        const tables = tablesIn((await backUp(deployment.env)).file);
        const state = await stored();
        expect(state.events.length).toBe(tables.events.length);
        return state;
      },
      { timeoutMs: 90_000 },
    );
  }

  test('after a random workload, rebuilt views equal the live ones row for row', async () => {
    // One rebuild races with the workload itself.
    const [{ hook, admin }] = await Promise.all([
      runWorkload(deployment, SEED, 25),
      succeeds(['rebuild'], deployment.env),
    ]);
    const live = await storedAtRest();
    const sent = hook.requests.length;
    expect(live.timers.length).toBeGreaterThan(0);

    if (deployment.mode === 'services') {
      const views = await sql(
        deployment.env.DATABASE_URL,
        `select table_name from information_schema.columns where table_schema = 'public' and column_name = 'state' and data_type = 'json'`,
      );
      expect(views.filter(({ table_name }) => !live[table_name])).toEqual([]);
      // The services keep their project and keys, so that they can go on working meanwhile.
      const emptied = views
        .map(({ table_name }) => table_name)
        .filter((table) => !['projects', 'api_keys', 'reviews'].includes(table));
      await sql(
        deployment.env.DATABASE_URL,
        `delete from timers;
         ${emptied.map((table) => `delete from ${table};`).join('')}
         update projects set slug = 'damaged';
         update api_keys set version = 99;
         delete from reviews where status = 'expired';
         update reviews set status = 'pending', decision = null where status = 'decided';
         insert into reviews (project_id, id, version, state, status, urgency, edited)
           select project_id, gen_random_uuid(), 1, state, status, urgency, edited from reviews limit 1;
         update review_counts set reviews = reviews + 3, timed = 0;
         delete from review_days`,
      );
    }
    expect(await succeeds(['rebuild'], deployment.env)).toContain(
      `from ${live.events.length.toLocaleString('en')} events`,
    );
    const rebuilt = await stored();
    rebuilt.review_days = rebuilt.review_days.filter(({ reviews }) => reviews !== '0');
    for (const table of new Set([...Object.keys(live), ...Object.keys(rebuilt)]))
      expect({ [table]: rebuilt[table] }).toEqual({ [table]: live[table] });
    expect(hook.requests.length).toBe(sent);

    const { file } = await download(admin, '/audit/export?content=true');
    expect(await succeeds(['audit', 'replay', file])).toMatch(
      new RegExp(`review +${live.reviews.length}\\n`),
    );
  }, 240_000);
});
