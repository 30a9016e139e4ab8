import { Metadata, status } from '@grpc/grpc-js';
import type { StatusObject } from '@grpc/grpc-js';
import type { Failure } from '../http/errors.js';

const CODES: Record<Failure['kind'], status> = {
  invalid: status.INVALID_ARGUMENT,
  unprocessable: status.INVALID_ARGUMENT,
  unauthenticated: status.UNAUTHENTICATED,
  forbidden: status.PERMISSION_DENIED,
  not_found: status.NOT_FOUND,
  // Not ABORTED, which invites a retry: a decided review stays decided.
  conflict: status.FAILED_PRECONDITION,
  gone: status.FAILED_PRECONDITION,
  too_large: status.RESOURCE_EXHAUSTED,
  rate_limited: status.RESOURCE_EXHAUSTED,
  internal: status.INTERNAL,
  unavailable: status.UNAVAILABLE,
};

// Many clients refuse trailers over 8 KiB, and percent-encoding can make nine bytes of one character.
const MAX_MESSAGE_LENGTH = 700;

export function statusOf({ kind, code, message, param }: Failure): StatusObject {
  const metadata = new Metadata();
  metadata.set('countersign-error-code', code);
  if (param && /^[!-~]{1,200}$/.test(param)) metadata.set('countersign-error-param', param);
  return { code: CODES[kind], details: message.slice(0, MAX_MESSAGE_LENGTH).toWellFormed(), metadata };
}
