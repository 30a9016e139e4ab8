import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { rm } from 'node:fs/promises';
import { afterThisProcess } from '../cleanup.js';
import { temporaryFolder } from '../folders.js';
import { appendOutput, type Host } from './server.js';

export interface LocalProgram {
  path: string;
  args(folder: string): string[];
  user?: { uid: number; gid: number };
  /** Fills a new data folder before the first start. */
  prepare?(folder: string): Promise<void>;
}

export function processHost(program: LocalProgram): Host {
  let folder: string | undefined;
  let child: ChildProcess | undefined;
  let output = '';

  return {
    async start() {
      if (!folder) {
        folder = temporaryFolder();
        await program.prepare?.(folder);
      }
      const started = spawn(program.path, program.args(folder), {
        ...program.user,
        cwd: folder,
        stdio: ['ignore', 'ignore', 'pipe'],
      });
      started.stderr.on('data', (chunk: Buffer) => (output = appendOutput(output, chunk)));
      await once(started, 'spawn');
      started.once('exit', afterThisProcess('kill', '-INT', String(started.pid)));
      child = started;
    },
    async end(signal) {
      // `kill` answers false for a process that has already ended.
      if (child?.kill(signal)) await once(child, 'exit');
    },
    async erase() {
      if (folder) await rm(folder, { recursive: true, force: true });
      folder = undefined;
    },
    output: () => output,
  };
}
