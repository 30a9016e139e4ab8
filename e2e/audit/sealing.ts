import { eventually } from '../support/index.js';
import { download, fails, sql, succeeds } from './support.js';

export function sealing(deployment) {
  const database = (statements) => sql(deployment.env.DATABASE_URL, statements);

  test('events are sealed without anyone asking', async () => {
    const { id, agent } = await deployment.project();
    await agent.submit();
    const [{ count }] = await database(`select count(*) from events where project_id = '${id}'`);
    await eventually(async () =>
      expect(await database(`select size from audit_heads where project_id = '${id}'`)).toEqual([
        { size: count },
      ]),
    );
  });

  test('a rewrite in the database is caught at once, and by an earlier checkpoint if it is sealed again', async () => {
    const { id: projectId, admin, agent, reviewer } = await deployment.project();
    const { id } = await reviewer.decide((await agent.submit()).id, 'rejected');
    const earlier = await download(admin, '/audit/checkpoint');
    await database(`
      set session_replication_role = replica;
      update events set data = replace(data::text, '"outcome":"rejected"', '"outcome":"approved"')::json where stream_id = '${id}'`);
    expect(await fails(['audit', 'verify', (await download(admin, '/audit/export')).file])).toContain(
      'do not match this checkpoint',
    );
    expect(await admin.refusal('GET', `/reviews/${id}/receipt`)).toBe('409 audit_log_damaged');

    // A round of sealing that was already under way can put the head back.
    const resealed = await eventually(async () => {
      await database(`delete from audit_heads where project_id = '${projectId}'`);
      const { file } = await download(admin, '/audit/export');
      await succeeds(['audit', 'verify', file]);
      return file;
    });
    expect(await fails(['audit', 'verify', resealed, '--checkpoint', earlier.file])).toContain(
      'History was rewritten',
    );
    const proof = await download(admin, `/audit/consistency?from=${JSON.parse(earlier.text).size}`);
    expect(await fails(['audit', 'verify-consistency', proof.file, '--checkpoint', earlier.file])).toContain(
      'does not extend',
    );
  });
}
