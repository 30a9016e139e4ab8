/** Something that we depend on is away or overloaded. The same work can succeed later, so wait. */
export class Outage extends Error {}

/** PostgreSQL's five-character code, if the server itself refused. */
export function sqlState(error: unknown): string | undefined {
  const { code, severity } = error as { code?: string; severity?: string };
  return severity === undefined ? undefined : code;
}

// Connection, sign-in, rollback, resource, operator and system errors; a standby; a missing database.
const PASSING = /^(08|28|40|53|57|58|25006|55P03|3D000)/;

export function asOutage(error: unknown): unknown {
  const state = sqlState(error);
  if (state !== undefined && !PASSING.test(state)) return error;
  const { message, code } = error as NodeJS.ErrnoException;
  return new Outage(`PostgreSQL is unavailable: ${message || code}`, { cause: error });
}

/** An error's message without the input that PostgreSQL's data errors and JSON's syntax errors quote. */
export function safeMessage(error: unknown): string {
  const { name, message = String(error) } = Object(error) as Partial<Error>;
  const quotesInput = name === 'SyntaxError' || sqlState(Object(error))?.startsWith('22');
  return quotesInput ? message.replace(/["'].*["']/s, '"…"') : message;
}
