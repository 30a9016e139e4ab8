import type * as Sdk from '@countersign/sdk';
import type { Command } from 'commander';
import { align, print, remark, table } from './terminal.js';
import type { Columns } from './terminal.js';

export const EXIT = {
  ok: 0,
  failed: 1,
  rejected: 2,
  expired: 3,
  changesRequested: 4,
  unreachable: 5,
  notAllowed: 6,
} as const;

const CONNECTION_HELP = `
Environment:
  COUNTERSIGN_URL      the server (default: http://127.0.0.1:4700)
  COUNTERSIGN_API_KEY  the key to act with`;

/** Long enough for a restart to go unnoticed only if it is quick: a person is watching. */
const RETRY_SECONDS = 2;

/** What a client command works with: the server, and the chosen form of output. */
export class Session {
  private connected?: Sdk.Countersign;

  constructor(
    readonly sdk: typeof Sdk,
    readonly json: boolean,
  ) {}

  get client(): Sdk.Countersign {
    return (this.connected ??= new this.sdk.Countersign({ retrySeconds: RETRY_SECONDS }));
  }

  /** The value as one line of JSON, or these lines, or else each member that is set. */
  show(value: object, lines?: string[]): void {
    if (this.json) return print(this.sdk.stringifyJson(value));
    const members = (): string[][] =>
      Object.entries(value)
        .filter(([name, member]) => member != null && name !== 'object')
        .map(([name, member]) => [
          name,
          typeof member === 'string' ? member : this.sdk.stringifyJson(member),
        ]);
    print(...(lines ?? align(members())));
  }

  showPage<Row>(page: Sdk.Page<Row>, columns: Columns<Row>): void {
    this.show(page, table(page.items, columns));
    if (page.next_cursor && !this.json) remark(`There are more: add --cursor ${page.next_cursor}`);
  }
}

/** Adds a command that has `--json`. Give it an action with `run`. */
export function clientCommand(parent: Command, usage: string, description: string): Command {
  return parent
    .command(usage)
    .description(description)
    .option('--json', 'print JSON')
    .addHelpText('after', CONNECTION_HELP);
}

/** An action that gets a session, the options and the arguments, and whose failure sets the exit code. */
export function run<Options = object, Args extends unknown[] = [string]>(
  work: (session: Session, options: Options, ...args: Args) => Promise<void>,
): (this: Command) => Promise<void> {
  return async function () {
    const sdk = await import('@countersign/sdk');
    const { json = false, ...options } = this.opts<{ json?: boolean }>();
    // A reader such as `head` may leave early.
    process.stdout.on('error', () => process.exit(EXIT.failed));
    try {
      await work(new Session(sdk, json), options as Options, ...(this.processedArgs as Args));
    } catch (error) {
      const { status, code = 'failed', details = [] } = error instanceof sdk.CountersignError ? error : {};
      const { message } = error as Error;
      const more = details.map((detail) => detail.message).filter((line) => !message.includes(line));
      if (json) remark(sdk.stringifyJson({ error: { code, message, details } }));
      else remark(`countersign: ${message}${status ? ` (${code})` : ''}`, ...more);
      process.exitCode = exitCodeFor(status);
    }
  };
}

function exitCodeFor(status: number | undefined): number {
  if (status === 401 || status === 403) return EXIT.notAllowed;
  return status !== undefined && (status === 0 || status >= 500) ? EXIT.unreachable : EXIT.failed;
}
