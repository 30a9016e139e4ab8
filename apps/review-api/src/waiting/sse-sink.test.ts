import { once } from 'node:events';
import { connect } from 'node:net';
import { setImmediate as nextTurn } from 'node:timers/promises';
import Fastify from 'fastify';
import { SseSink } from './sse-sink.js';

test('a reader that stops reading is dropped, not buffered', async () => {
  const server = Fastify();
  const opened = new Promise((resolve) => server.get('/', (_request, reply) => void resolve({ reply })));
  await server.listen({ host: '127.0.0.1', port: 0 });
  const reader = connect(server.server.address().port, '127.0.0.1').pause();
  await once(reader, 'connect');
  reader.write('GET / HTTP/1.1\r\nhost: localhost\r\n\r\n');

  const { reply } = await opened;
  const sink = new SseSink(reply);
  let mostHeld = 0;
  for (let id = 0; id < 5000 && !sink.closed.aborted; id++) {
    sink.send({ id, data: { type: 'x'.repeat(10_000) } });
    mostHeld = Math.max(mostHeld, reply.raw.writableLength);
    await nextTurn();
  }
  reader.destroy();
  expect(sink.closed.aborted).toBe(true);
  expect(mostHeld).toBeLessThan(2 ** 20 + 30_000);
  await server.close();
});
