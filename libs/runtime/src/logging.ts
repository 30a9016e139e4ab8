import { sqlState } from '@countersign/event-store';
import pino from 'pino';
import type { Logger } from 'pino';

/** PostgreSQL's errors quote the rows at fault in other fields, so only these are kept. */
function describeError(error: unknown): object {
  if (!(error instanceof Error)) return { message: String(error) };
  return { type: error.name, message: error.message, code: sqlState(error), stack: error.stack };
}

/** JSON lines on standard error. Never log content, secrets or callback URLs. */
export function createLogger(level: string): Logger {
  return pino(
    {
      level,
      base: undefined,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      serializers: { err: describeError },
    },
    process.stderr,
  );
}
