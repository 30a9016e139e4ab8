import { spawn } from 'node:child_process';
import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { eventually } from '@countersign/testing';

export const UUID = /[0-9a-f]{8}-[0-9a-f-]{27}/;

const started: ChildProcess[] = [];
afterEach(() => started.splice(0).forEach((child) => child.kill('SIGKILL')));

/** Runs a program as a user with this key would. It ends with the test. */
export function launch(program: string, args: string[], { url = '', key = '', env = {}, input = '' } = {}) {
  const child = spawn(program, args, {
    env: { PATH: process.env.PATH, COUNTERSIGN_URL: url, COUNTERSIGN_API_KEY: key, ...env },
  });
  started.push(child);
  const output = { out: '', err: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.out += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.err += text));
  child.stdin.on('error', () => undefined).end(input);
  return {
    child,
    output,
    ended: once(child, 'close').then(([code]) => ({ code, ...output })),
    /** Waits for the first match in its output. */
    printed: (pattern: RegExp) =>
      eventually(() => {
        const all = output.out + output.err;
        expect(all).toMatch(pattern);
        return pattern.exec(all)![0];
      }),
  };
}

export const start = (who, ...args: string[]) =>
  launch(process.execPath, ['bin/countersign.js', ...args], who);
export const cli = (who, ...args: string[]) => start(who, ...args).ended;

/** What a successful command prints with `--json`. */
export async function cliJson(who, ...args: string[]) {
  const { code, out, err } = await cli(who, ...args, '--json');
  expect({ code, err }).toEqual({ code: 0, err: '' });
  return JSON.parse(out);
}
