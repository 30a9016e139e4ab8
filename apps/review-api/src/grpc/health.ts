import { pause } from '@countersign/event-store';
import { status } from '@grpc/grpc-js';
import type {
  sendUnaryData,
  ServerUnaryCall,
  ServerWritableStream,
  UntypedServiceImplementation,
} from '@grpc/grpc-js';
import { nameOf } from './proto.js';
import type { Proto } from './proto.js';

const WATCH_INTERVAL_MS = 2000;

/** grpc.health.v1, with the same answer as `/readyz`. */
export function healthService(
  { services, health }: Proto,
  ready: () => Promise<boolean>,
  closing: AbortSignal,
): UntypedServiceImplementation {
  const question = health.root.lookupType('grpc.health.v1.HealthCheckRequest');
  const known = ['', ...services.map(nameOf)].map((service) => question.encode({ service }).finish());
  const statusOf = async (request: Buffer): Promise<string> => {
    // The few valid questions are recognised by their bytes, so a malformed one is just an unknown one.
    if (request.length > 0 && !known.some((bytes) => request.equals(bytes))) return 'SERVICE_UNKNOWN';
    return !closing.aborted && (await ready()) ? 'SERVING' : 'NOT_SERVING';
  };
  const check = async (
    call: ServerUnaryCall<Buffer, object>,
    answer: sendUnaryData<object>,
  ): Promise<void> => {
    const serving = await statusOf(call.request);
    if (serving !== 'SERVICE_UNKNOWN') answer(null, { status: serving });
    else answer({ code: status.NOT_FOUND, details: 'There is no such service.' });
  };
  const watch = async (call: ServerWritableStream<Buffer, object>): Promise<void> => {
    let last: string | undefined;
    while (!call.cancelled) {
      const isFinal = closing.aborted;
      const serving = await statusOf(call.request);
      if (serving !== last) call.write({ status: (last = serving) });
      if (isFinal) return void call.end();
      await pause(WATCH_INTERVAL_MS, closing);
    }
  };
  return {
    Check: (...args: Parameters<typeof check>) => void check(...args),
    Watch: (...args: Parameters<typeof watch>) => void watch(...args),
  };
}
