import type { DomainEvent, EventOf, Message, Recorded } from '@countersign/contracts';
import { Ctx, EventPattern, MessagePattern, Payload } from '@nestjs/microservices';

export const LOG_TRANSPORT = Symbol('countersign log');

interface TypedReactionOptions<E extends DomainEvent> {
  when?: (recorded: Recorded<E>) => boolean;
  independent?: boolean;
  subject?: (recorded: Recorded<E>) => string;
}

/**
 * Makes `method(recorded, unit)` of a controller react to these events. What it writes to the unit
 * commits exactly once. See `ReactionOptions`.
 */
export function ReactsTo<E extends DomainEvent, T extends E['type'] = E['type']>(
  types: T | readonly T[],
  options: TypedReactionOptions<EventOf<E, T>> = {},
): MethodDecorator {
  return (target, method, descriptor) => {
    Payload()(target, method, 0);
    Ctx()(target, method, 1);
    const pattern = `${target.constructor.name}.${String(method)}`;
    EventPattern(pattern, LOG_TRANSPORT, { types: [types].flat(), ...options })(target, method, descriptor);
  };
}

/** Makes `method(asked)` of a controller answer a message from another service. */
export function Answers<In, Out>(message: Message<In, Out>): MethodDecorator {
  return MessagePattern(String(message), LOG_TRANSPORT);
}
