import { spawnSync } from 'node:child_process';

const tool = (args, input?) => spawnSync('npx', ['--no', '--', ...args], { input, encoding: 'utf8' });

// Without a cached project graph, Nx skips its rule and the lint passes.
test('the linter refuses an import of one service by another, and allows a library', () => {
  expect(tool(['nx', 'show', 'projects']).status).toBe(0);
  const { stdout } = tool(
    ['eslint', '--format=json', '--stdin', '--stdin-filename=apps/review-api/src/probe.test.ts'],
    `import '@countersign/contracts';
     import '@countersign/delivery-worker';
     import '../../decision-engine/src/index.js';`,
  );
  expect(JSON.parse(stdout)[0].messages.map(({ line, ruleId }) => [line, ruleId])).toEqual([
    [2, '@nx/enforce-module-boundaries'],
    [3, '@nx/enforce-module-boundaries'],
  ]);
});
