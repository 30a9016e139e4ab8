import js from '@eslint/js';
import nx from '@nx/eslint-plugin';
import { defineConfig } from 'eslint/config';
import reactHooks from 'eslint-plugin-react-hooks';
import globals from 'globals';
import ts from 'typescript-eslint';

const TESTS = ['**/*.test.ts', '**/*.fixture.ts', 'e2e/**'];

const layer = (name, mayImport) => ({
  sourceTag: `layer:${name}`,
  onlyDependOnLibsWithTags: [...mayImport, 'testing'].map((allowed) => `layer:${allowed}`),
});

export default defineConfig(
  { ignores: ['**/dist/', '.nx/', '.countersign/'] },
  js.configs.recommended,
  ts.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    plugins: { '@nx': nx },
    rules: {
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
      '@nx/enforce-module-boundaries': [
        'error',
        {
          // The command line loads a service only when asked to run it.
          checkDynamicDependenciesExceptions: ['@countersign/*'],
          depConstraints: [
            layer('pure', ['pure']),
            layer('client', ['pure']),
            layer('platform', ['pure', 'platform']),
            layer('service', ['pure', 'platform']),
            layer('composition', ['pure', 'client', 'platform', 'service', 'composition']),
            layer('testing', []),
          ],
        },
      ],
    },
  },
  {
    files: ['{apps,libs}/*/src/**/*.{ts,tsx}'],
    ignores: TESTS,
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-non-null-assertion': 'error',
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  {
    files: ['apps/inbox/src/**/*.{ts,tsx}'],
    plugins: { 'react-hooks': reactHooks },
    rules: { 'react-hooks/rules-of-hooks': 'error', 'react-hooks/exhaustive-deps': 'error' },
  },
  { files: TESTS, languageOptions: { globals: globals.jest } },
);
