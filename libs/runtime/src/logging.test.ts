import { telemetry, traced } from '@countersign/event-store';
import { trace } from '@opentelemetry/api';
import { NodeSDK, tracing } from '@opentelemetry/sdk-node';
import { createLogger } from './logging.js';

const lines = [];
const log = createLogger('info', { write: (line) => lines.push(JSON.parse(line)) });

test('a line written inside a span carries its trace', async () => {
  const spanProcessors = [new tracing.NoopSpanProcessor()];
  const sdk = new NodeSDK({ spanProcessors, metricReaders: [], logRecordProcessors: [] });
  sdk.start();
  telemetry.tracer = trace.getTracer('test');
  const parent = `00-${'a'.repeat(32)}-${'b'.repeat(16)}-01`;
  await traced(
    () => ({ name: 'work', parent }),
    async () => log.info({}, 'inside'),
  );
  log.info({}, 'outside');
  await sdk.shutdown();
  expect(lines.splice(0).map(({ trace_id }) => trace_id)).toEqual(['a'.repeat(32), undefined]);
});

test.each([
  new SyntaxError(`Unexpected token 'h', "hunter2" is not valid JSON`),
  Object.assign(new Error('invalid input syntax for type uuid: "hunter2"'), {
    severity: 'ERROR',
    code: '22P02',
  }),
  Object.assign(new Error('duplicate key'), {
    severity: 'ERROR',
    code: '23505',
    detail: 'Key (slug)=(hunter2)',
  }),
])('input that an error quotes stays out of the log: %s', (err) => {
  log.error({ err }, 'failed');
  const [line] = lines.splice(0);
  expect(line.err.message).toContain(err.message.slice(0, 12));
  expect(JSON.stringify(line)).not.toContain('hunter2');
});
