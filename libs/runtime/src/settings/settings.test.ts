import { readFileSync } from 'node:fs';
import { Settings } from './settings.js';

const read = (path) => readFileSync(new URL(path, import.meta.url), 'utf8');

test('docs/settings.md has a row for each setting, and for no other', () => {
  const inCode = [...read('settings.ts').matchAll(/(?:read|needs)\(\s*'([A-Z_]+)'/g)].map(([, name]) => name);
  const rows = [...read('../../../../docs/settings.md').matchAll(/^\| `([A-Z_]+)`/gm)].map(
    ([, name]) => name,
  );
  expect(rows.sort()).toEqual([...new Set(inCode)].sort());
});

test('the defaults listen on loopback and export nothing', () =>
  expect(new Settings({ PORT: ' ', DATABASE_URL: '' })).toMatchObject({
    host: '127.0.0.1',
    port: 4700,
    grpcPort: 4701,
    publicUrl: 'http://127.0.0.1:4700',
    databaseUrl: undefined,
    metricsPort: undefined,
    exportsTraces: false,
    exportsMetrics: false,
  }));

test('one error names every bad setting and repeats no value', () => {
  const bad = {
    PORT: 'hunter2',
    DATABASE_URL: 'mysql://me:hunter2@db',
    COUNTERSIGN_MASTER_KEY: 'hunter2',
    COUNTERSIGN_ADMIN_KEY: 'hunter2',
  };
  expect(() => new Settings(bad)).toThrow(new RegExp(`^${Object.keys(bad).join(' must be .*\n')} must be`));
  expect(() => new Settings(bad)).not.toThrow('hunter2');
});

test.each([
  [{ OTEL_SERVICE_NAME: 'named' }, false, false],
  [{ OTEL_EXPORTER_OTLP_ENDPOINT: 'http://collector' }, true, true],
  [{ OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: 'http://collector' }, true, false],
  [{ OTEL_METRICS_EXPORTER: 'console' }, false, true],
  [{ OTEL_EXPORTER_OTLP_ENDPOINT: 'http://collector', OTEL_TRACES_EXPORTER: 'none' }, false, true],
  [{ OTEL_EXPORTER_OTLP_ENDPOINT: 'http://collector', OTEL_SDK_DISABLED: 'TRUE' }, false, false],
])('%j: traces %s, metrics %s', (environment, exportsTraces, exportsMetrics) =>
  expect(new Settings(environment)).toMatchObject({ exportsTraces, exportsMetrics }),
);
