import { mailbox } from '../people/mailbox.js';
import { inBothModes } from '../support/index.js';
import { expectEveryEventType } from './event-types.js';
import { backUpAtRest, download, sql, storedIn, succeeds } from './support.js';
import { ALL_SERVICES, runWorkload } from './workload.js';

const SEED = 20270102;
const mail = await mailbox();

inBothModes({ services: ALL_SERVICES, env: { SMTP_URL: mail.url } }, (deployment) => {
  test('after a random workload, rebuilt views equal the live ones row for row', async () => {
    // One rebuild races with the workload itself.
    const [{ hook, admin }] = await Promise.all([
      runWorkload(deployment, mail, SEED, 10),
      succeeds(['rebuild'], deployment.env),
    ]);
    const { tables: live } = await backUpAtRest(deployment.env);
    expectEveryEventType(live.events);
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
    const rebuilt = await storedIn(deployment.env);
    for (const table of new Set([...Object.keys(live), ...Object.keys(rebuilt)]))
      expect({ [table]: rebuilt[table] }).toEqual({ [table]: live[table] });
    expect(hook.requests.length).toBe(sent);

    const { file } = await download(admin, '/audit/export?content=true');
    expect(await succeeds(['audit', 'replay', file])).toMatch(
      new RegExp(`review +${live.reviews.length}\\n`),
    );
  }, 480_000);
});
