import { activeSpan, safeMessage, sqlState } from '@countersign/event-store';
import pino from 'pino';
import type { DestinationStream, Logger } from 'pino';

/** PostgreSQL's errors quote the rows at fault in other fields, so only these are kept. */
function describeError(error: unknown): object {
  if (!(error instanceof Error)) return { message: String(error) };
  const message = safeMessage(error);
  const stack = error.stack?.replace(error.message, () => message);
  return { type: error.name, message, code: sqlState(error), stack };
}

function traceIds(): object {
  const ids = activeSpan()?.spanContext();
  return ids ? { trace_id: ids.traceId, span_id: ids.spanId } : {};
}

/** JSON lines on standard error. Never log content, secrets or callback URLs. */
export function createLogger(level: string, destination: DestinationStream = process.stderr): Logger {
  return pino(
    {
      level,
      base: undefined,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      serializers: { err: describeError },
      mixin: traceIds,
    },
    destination,
  );
}
