import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';

/**
 * Runs a command once this process has ended, and returns a function that calls it off.
 * Exit hooks miss a SIGKILL and never fire inside jest's sandbox; a shell waiting on a pipe sees both.
 */
export function afterThisProcess(...command: string[]): () => void {
  const watcher = spawn('sh', ['-c', 'read -r _; "$@"', 'sh', ...command], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  watcher.unref();
  (watcher.stdin as Socket).unref();
  return () => void watcher.kill('SIGKILL');
}
