import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

export const COUNTERSIGN = fileURLToPath(new URL('../../bin/countersign.js', import.meta.url));
const READY_WITHIN_MS = 120_000;
const MS_PER_TICK = 10;

const alive = new Set();
process.once('exit', () => alive.forEach((child) => child.kill('SIGKILL')));

/** Runs `countersign` to its end, and gives what it printed. */
export async function countersign(env, ...args) {
  const options = { env: { PATH: process.env.PATH, ...env }, timeout: 600_000, maxBuffer: 2 ** 26 };
  return (await promisify(execFile)(process.execPath, [COUNTERSIGN, ...args], options)).stdout;
}

/** Runs `countersign` to its end, and gives its processor time and peak memory. */
export async function costOf(env, ...args) {
  const report = `process.on('exit',()=>console.log(JSON.stringify(process.resourceUsage())))`;
  const printed = await countersign(
    { ...env, NODE_OPTIONS: `--import=data:text/javascript,${report}` },
    ...args,
  );
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(printed.trimEnd().split('\n').at(-1));
  return { cpu_ms: (userCPUTime + systemCPUTime) / 1000, peak_rss_mb: maxRSS / 1024 };
}

/** A server process. Its memory and processor time come from Linux's /proc. */
export class Program {
  constructor(name, args, env) {
    Object.assign(this, { name, args, env, url: `http://127.0.0.1:${env.PORT}` });
  }

  /** Gives the milliseconds until it said that it was ready. */
  async start() {
    const began = performance.now();
    const env = { PATH: process.env.PATH, ...this.env };
    const child = (this.child = spawn(process.execPath, this.args, {
      env,
      stdio: ['ignore', 'pipe', 'inherit'],
    }));
    alive.add(child);
    this.exited = once(child, 'exit').then(() => alive.delete(child));
    await new Promise((resolve, reject) => {
      const fail = () => reject(new Error(`${this.name} did not start.`));
      child.stdout.on('data', (chunk) => / is ready/.test(chunk) && resolve());
      this.exited.then(fail);
      setTimeout(fail, READY_WITHIN_MS).unref();
    });
    return performance.now() - began;
  }

  async stop() {
    this.child?.kill();
    const insist = setTimeout(() => this.child.kill('SIGKILL'), 30_000);
    await this.exited;
    clearTimeout(insist);
  }

  async restart() {
    await this.stop();
    return this.start();
  }

  get rssMb() {
    return Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${this.child.pid}/status`, 'utf8'))[1]) / 1024;
  }

  get cpuMs() {
    const [user, system] = readFileSync(`/proc/${this.child.pid}/stat`, 'utf8')
      .split(') ')[1]
      .split(' ')
      .slice(11);
    return (Number(user) + Number(system)) * MS_PER_TICK;
  }
}
