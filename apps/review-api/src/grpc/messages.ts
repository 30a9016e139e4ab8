import { isUtf8 } from 'node:buffer';
import { ExactJson, invalidField, RefusalError, refuse, stringify } from '@countersign/contracts';
import protobuf from 'protobufjs';

// Protobuf messages to and from the REST API's JSON, by name: `payload_json` is `payload` as text,
// PRIORITY_HIGH is "high", and a Timestamp is an ISO time.

export type Members = Record<string, unknown>;

const JSON_SUFFIX = /_json$/;
const TIMESTAMP = '.google.protobuf.Timestamp';

/** Left to itself, protobufjs replaces bad UTF-8 and cuts short a truncated string, changing the payload. */
class StrictReader extends protobuf.Reader {
  override string(): string {
    const bytes = this.bytes() as Buffer;
    if (!isUtf8(bytes)) throw new Error('a string is not UTF-8');
    return bytes.toString();
  }
}

export function decodeRequest(type: protobuf.Type, bytes: Buffer): Members {
  let message: Members;
  try {
    message = type.decode(new StrictReader(bytes)) as unknown as Members;
  } catch (error) {
    const reason = `The message is not a valid ${type.name}: ${(error as Error).message}.`;
    throw new RefusalError(refuse('invalid', 'malformed_request', reason));
  }
  return membersOf(type, message);
}

function membersOf(type: protobuf.Type, message: Members): Members {
  const members: Members = {};
  for (const field of type.fieldsArray) {
    const value = message[field.name];
    // In proto3 a zero is the same as nothing, unless the field is `optional`.
    const isSet = Array.isArray(value)
      ? value.length > 0
      : Object.hasOwn(message, field.name) &&
        (field.partOf !== null || Number.isNaN(value) || Boolean(value));
    if (!isSet) continue;
    members[field.name.replace(JSON_SUFFIX, '')] = Array.isArray(value)
      ? value.map((item) => fromProto(field, item))
      : fromProto(field, value);
  }
  return members;
}

/** A value with no JSON form is passed on as text, for the route's own rule to refuse. */
function fromProto({ name, resolvedType }: protobuf.Field, value: unknown): unknown {
  if (resolvedType instanceof protobuf.Enum) {
    const constant = resolvedType.valuesById[value as number];
    return constant?.slice(prefixOf(resolvedType).length).toLowerCase() ?? String(value);
  }
  if (resolvedType?.fullName === TIMESTAMP) {
    const { seconds, nanos } = value as { seconds: unknown; nanos: number };
    const valid = nanos >= 0 && nanos < 1e9;
    return (valid && new Date(Number(seconds) * 1000 + nanos / 1e6).toJSON()) || 'invalid';
  }
  if (resolvedType) return membersOf(resolvedType, value as Members);
  if (JSON_SUFFIX.test(name)) return wholeJson(name, value as string);
  if (typeof value === 'string' || typeof value === 'boolean') return value;
  return Number.isFinite(Number(value)) ? Number(value) : String(value);
}

/** The text is about to be set inside a larger body, so it must be one whole value and nothing more. */
function wholeJson(name: string, text: string): ExactJson {
  try {
    JSON.parse(text);
  } catch (error) {
    throw new RefusalError(invalidField(name, `${name} is not valid JSON: ${(error as Error).message}.`));
  }
  return new ExactJson(text.trim());
}

export function toMessage(type: protobuf.Type, resource: Members): Members {
  const message: Members = {};
  for (const field of type.fieldsArray) {
    const isJson = JSON_SUFFIX.test(field.name);
    const member = resource[isJson ? field.name.replace(JSON_SUFFIX, '') : field.name];
    if (member === undefined || member === null) continue;
    const value = member instanceof ExactJson && !isJson ? member.approximate : member;
    if (isJson) message[field.name] = stringify(value);
    else if (Array.isArray(value)) message[field.name] = value.map((item) => toProto(field, item));
    else if (value !== null) message[field.name] = toProto(field, value);
  }
  return message;
}

function toProto({ resolvedType }: protobuf.Field, value: unknown): unknown {
  if (resolvedType instanceof protobuf.Enum)
    return resolvedType.values[prefixOf(resolvedType) + (value as string).toUpperCase()] ?? 0;
  if (resolvedType?.fullName === TIMESTAMP) {
    const milliseconds = Date.parse(value as string);
    return { seconds: Math.floor(milliseconds / 1000), nanos: (milliseconds % 1000) * 1e6 };
  }
  if (resolvedType) return toMessage(resolvedType, value as Members);
  // JSON can hold a lone surrogate. A protobuf string cannot, and strict clients would refuse the whole message.
  return typeof value === 'string' ? value.toWellFormed() : value;
}

function prefixOf({ valuesById }: protobuf.Enum): string {
  return valuesById[0]?.replace('UNSPECIFIED', '') ?? '';
}
