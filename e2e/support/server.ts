import { fork } from 'node:child_process';
import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';

const ENTRY = fileURLToPath(new URL('server-process.js', import.meta.url));

/** One real process: a single service, or all of them when it has no name. */
export class Server {
  /** Standard output and error, across restarts. */
  output = '';
  private child?: ChildProcess;

  constructor(
    readonly service: string | undefined,
    readonly port: number,
    readonly env: Record<string, string | undefined>,
    private readonly clock: { offset: number },
  ) {}

  get url() {
    return `http://127.0.0.1:${this.port}`;
  }

  get pid() {
    return this.child?.pid;
  }

  get running() {
    return this.child !== undefined && this.child.exitCode === null && this.child.signalCode === null;
  }

  /** Resolves when it says that it is ready; rejects with its output if it exits first. */
  start() {
    const env = {
      PATH: process.env.PATH,
      ...this.env,
      PORT: `${this.port}`,
      CLOCK_OFFSET_MS: `${this.clock.offset}`,
    };
    const child = (this.child = fork(ENTRY, this.service ? [this.service] : [], {
      env,
      execArgv: [],
      silent: true,
    }));
    return new Promise<void>((resolve, reject) => {
      child.stderr?.on('data', (chunk) => (this.output += chunk));
      child.stdout?.on('data', (chunk) => {
        this.output += chunk;
        if (/ is ready/.test(chunk)) resolve();
      });
      child.once('close', () =>
        reject(new Error(`${this.service ?? 'countersign'} exited:\n${this.output}`)),
      );
    });
  }

  /** Resolves with the exit code. */
  async stop(signal: NodeJS.Signals = 'SIGKILL') {
    if (!this.running) return this.child?.exitCode;
    this.signal(signal);
    return (await once(this.child!, 'exit'))[0];
  }

  signal(signal: NodeJS.Signals) {
    this.child?.kill(signal);
  }

  async syncClock() {
    if (!this.running) return;
    this.child!.send(this.clock.offset);
    await once(this.child!, 'message');
  }
}
