import { eventually, freePort } from './index.js';

test('no port, nor the one after it, is handed out twice', async () => {
  // Drawn blindly, 500 of 10,000 pairs would collide about twelve times.
  const ports = await Promise.all(Array.from({ length: 500 }, freePort));
  expect(new Set(ports.flatMap((port) => [port, port + 1])).size).toBe(1000);
  expect(Math.max(...ports) + 1).toBeLessThan(32768);
});

test('eventually returns the first value that passes', async () => {
  let calls = 0;
  const third = eventually(() => {
    expect(++calls).toBe(3);
    return 'third';
  });
  expect(await third).toBe('third');
});

test('eventually gives up with the last failure, or on a check that hangs', async () => {
  const failing = () => Promise.reject(new Error('still pending'));
  await expect(eventually(failing, { timeoutMs: 20 })).rejects.toThrow('still pending');
  await expect(eventually(() => new Promise(() => {}), { timeoutMs: 20 })).rejects.toThrow('did not finish');
});
