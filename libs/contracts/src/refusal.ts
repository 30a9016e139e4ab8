export type RefusalKind =
  | 'invalid'
  | 'unauthenticated'
  | 'forbidden'
  | 'not_found'
  | 'conflict'
  | 'gone'
  | 'too_large'
  | 'unprocessable'
  | 'rate_limited'
  | 'unavailable';

export interface Problem {
  path: string;
  code: string;
  message: string;
}

/** Why a request was turned down. The code is stable; the message names the cause and the remedy. */
export interface Refusal {
  kind: RefusalKind;
  code: string;
  message: string;
  param?: string;
  details?: Problem[];
}

/** What a pure rule returns instead of its result. */
export interface Refused {
  refused: Refusal;
}

export function refuse(kind: RefusalKind, code: string, message: string, param?: string): Refused {
  return { refused: { kind, code, message, ...(param !== undefined && { param }) } };
}

export function notFound(what: string): Refused {
  const message = `This project has no ${what.replaceAll('_', ' ')} with that id. Check the id and the API key.`;
  return refuse('not_found', `${what}_not_found`, message);
}

export function invalidField(path: string, message: string): Refused {
  return invalidFields([{ path, code: 'invalid', message }]);
}

export function invalidFields(details: Problem[]): Refused {
  const message = details.map((problem) => problem.message).join(' ');
  return {
    refused: { kind: 'unprocessable', code: 'validation_failed', message, param: details[0]?.path, details },
  };
}

export function isRefused(result: unknown): result is Refused {
  return typeof result === 'object' && result !== null && 'refused' in result;
}

/** Carries a refusal from a command up to its edge. Pure rules return refusals and never throw this. */
export class RefusalError extends Error {
  readonly refusal: Refusal;

  constructor({ refused }: Refused) {
    super(refused.message);
    this.refusal = refused;
  }
}

/** Unwraps a rule's result, or abandons the command. */
export function accepted<T>(result: T | Refused): T {
  if (isRefused(result)) throw new RefusalError(result);
  return result;
}

export function found<T>(value: T | undefined, what: string): T {
  if (value === undefined) throw new RefusalError(notFound(what));
  return value;
}
