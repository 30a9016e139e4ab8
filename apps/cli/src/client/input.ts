import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import type { ExactJson } from '@countersign/sdk';
import { InvalidArgumentError } from 'commander';
import type { Command } from 'commander';

/** A file's text; `-` is standard input. */
export async function readText(file: string): Promise<string> {
  const bytes = await (file === '-' ? buffer(process.stdin) : readFile(file));
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new Error(`${file} is not UTF-8. Save it as UTF-8.`, { cause });
  }
}

export const JSON_ARGUMENT = 'a JSON object, @FILE, or @- for standard input';

/** The text is sent as it was written, so that nothing is rounded or reordered. */
export async function readJson(argument: string | undefined): Promise<ExactJson | undefined> {
  if (argument === undefined) return undefined;
  const file = argument.startsWith('@') ? argument.slice(1) : undefined;
  const text = file === undefined ? argument : await readText(file);
  const { ExactJson } = await import('@countersign/sdk');
  try {
    return ExactJson.parse(text);
  } catch (cause) {
    const hint = file ? '' : ' To read a file, put @ before its name.';
    throw new Error(`${file ?? 'The argument'} is not valid JSON: ${(cause as Error).message}.${hint}`, {
      cause,
    });
  }
}

export function wholeNumber(text: string): number {
  if (/^\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Expected a whole number.');
}

const SECONDS_IN: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400 };

export function duration(text: string): number {
  const [, count, unit = 's'] = /^(\d+)([smhd])?$/.exec(text) ?? [];
  if (count) return Number(count) * (SECONDS_IN[unit] ?? 1);
  throw new InvalidArgumentError('Expected a duration such as 90s, 15m, 2h or 1d.');
}

export function commaList(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(',').map((item) => item.trim())];
}

export function paged(command: Command): Command {
  return command
    .option('--limit <count>', 'at most 100 (default: 50)', wholeNumber)
    .option('--cursor <cursor>', 'continue an earlier page');
}
