export interface ErrorBody {
  code: string;
  message: string;
  param?: string;
  details?: { path?: string; message: string; line?: number; column?: number }[];
}

/** The server refused, or could not be reached (`status` 0, code `connection_failed`). */
export class CountersignError extends Error {
  override readonly name = 'CountersignError';
  /** Stable, such as `review_already_decided`. */
  readonly code: string;
  readonly param: string | undefined;
  readonly details: NonNullable<ErrorBody['details']>;

  constructor(
    readonly status: number,
    { code, message, param, details = [] }: ErrorBody,
    options?: ErrorOptions,
  ) {
    super(message, options);
    this.code = code;
    this.param = param;
    this.details = details;
  }
}

export function hasCode(error: unknown, code: string): boolean {
  return error instanceof CountersignError && error.code === code;
}
