import { readdirSync } from 'node:fs';
import { temporaryFolder } from '@countersign/testing';
import { launch } from '../cli/command.js';

test('the demo’s webhook verifies, and its workflow resolves after two yeses on each of a hundred runs', async () => {
  // The server would refuse to start if this setting reached it.
  const env = { TMPDIR: temporaryFolder(), DATABASE_URL: 'not a database' };
  const { code, out, err } = await launch(process.execPath, ['scripts/demo/index.js', '--runs', '100'], {
    env,
  }).ended;
  expect({ code, err }).toEqual({ code: 0, err: '' });
  expect(out).toContain('Gets review.decided, and its signature verifies.');
  expect(out.match(/Run \d+ completed: \w+ after \d+ answers/g)).toEqual(
    Array.from({ length: 100 }, (_, index) => `Run ${index + 1} completed: yes after 2 answers`),
  );
  expect(readdirSync(env.TMPDIR)).toEqual([]);
}, 300_000);
