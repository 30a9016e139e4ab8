import { readFileSync } from 'node:fs';
import type { ServiceDefinition } from '@grpc/grpc-js';
import protobuf from 'protobufjs';
import descriptor from 'protobufjs/ext/descriptor/index.js';

export const PACKAGE = 'countersign.v1';

export interface Proto {
  services: protobuf.Service[];
  health: protobuf.Service;
  /** One encoded FileDescriptorProto for each file, for reflection. */
  files: Uint8Array[];
}

/** Reads what `npm run proto` compiled. */
export function loadProto(): Proto {
  const bytes = readFileSync(new URL(import.meta.resolve('@countersign/contracts/proto/descriptors.binpb')));
  const set = descriptor.FileDescriptorSet.decode(bytes) as unknown as { file: object[] };
  const files = set.file.map((file) => descriptor.FileDescriptorProto.encode(file).finish());
  // The import of `descriptor` adds this method, without a type.
  const root = (protobuf.Root as unknown as { fromDescriptor(set: object): protobuf.Root }).fromDescriptor(
    set,
  );
  const { nestedArray } = root.resolveAll().lookup(PACKAGE) as protobuf.Namespace;
  return {
    services: nestedArray.filter((member) => member instanceof protobuf.Service),
    health: root.lookupService('grpc.health.v1.Health'),
    files,
  };
}

export function nameOf(service: protobuf.Service): string {
  return service.fullName.slice(1);
}

export function typesOf(method: protobuf.Method): Record<'request' | 'response', protobuf.Type> {
  return {
    request: method.resolvedRequestType as protobuf.Type,
    response: method.resolvedResponseType as protobuf.Type,
  };
}

/** Requests stay bytes here. They are decoded once the caller is admitted, where a bad one can be explained. */
export function definitionOf(service: protobuf.Service): ServiceDefinition {
  const asIs = (bytes: Buffer): Buffer => bytes;
  const methods = service.methodsArray.map((method) => {
    const { response } = typesOf(method);
    const definition = {
      path: `/${nameOf(service)}/${method.name}`,
      requestStream: false,
      responseStream: method.responseStream ?? false,
      requestSerialize: asIs,
      requestDeserialize: asIs,
      responseSerialize: (message: object) =>
        response.encode(response.fromObject(message)).finish() as Buffer,
      responseDeserialize: asIs,
    };
    return [method.name, definition] as const;
  });
  return Object.fromEntries(methods);
}
