import { setMaxListeners } from 'node:events';
import { readFileSync } from 'node:fs';
import { isIPv6 } from 'node:net';
import { createSecureContext } from 'node:tls';
import { EventStore } from '@countersign/event-store';
import { Broker } from '@countersign/messaging';
import { readiness, Settings } from '@countersign/runtime';
import { ServerCredentials } from '@grpc/grpc-js';
import type { Server, ServerUnaryCall, ServerWritableStream } from '@grpc/grpc-js';
import { ReflectionService } from '@grpc/reflection';
import { GrpcMethodStreamingType, ServerGrpc } from '@nestjs/microservices';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import type protobuf from 'protobufjs';
import { catchError, from, throwError } from 'rxjs';
import { Gatekeeper } from '../access/gatekeeper.js';
import { Failures } from '../http/errors.js';
import { Routes } from '../http/routes.js';
import { EventStreams } from '../waiting/event-streams.js';
import { Calls } from './calls.js';
import type { Binding } from './calls.js';
import { healthService } from './health.js';
import { definitionOf, loadProto, nameOf, PACKAGE, typesOf } from './proto.js';
import { RPCS } from './rpcs.js';

/** After this, calls that a client keeps open, such as reflection, no longer hold up shutdown. */
const DRAIN_MS = 10_000;

type Stream = ServerWritableStream<Buffer, object>;

class Transport extends ServerGrpc {
  bind(service: string, method: protobuf.Method, binding: Binding, calls: Calls): void {
    const unary = (call: unknown): unknown =>
      from(calls.unary(binding, call as ServerUnaryCall<Buffer, object>)).pipe(
        catchError((error) => throwError(() => calls.status(error))),
      );
    const stream = (call: unknown): unknown => calls.stream(binding, call as Stream);
    const handle = method.responseStream ? stream : unary;
    this.addHandler(
      this.createPattern(service, method.name, GrpcMethodStreamingType.NO_STREAMING),
      (_request: unknown, _metadata: unknown, call?: unknown) => Promise.resolve(handle(call)),
    );
  }

  /** An Observable cannot be told to slow down, so a stream's handler writes to the call itself. */
  override createStreamServiceMethod(handler: (...args: unknown[]) => unknown): (call: Stream) => unknown {
    return (call) => handler(call.request, call.metadata, call);
  }
}

/** Opens the gRPC port just before the HTTP one, and drains the two together. */
export function serveGrpc(app: NestFastifyApplication): void {
  const settings = app.get(Settings);
  const proto = loadProto();
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);
  const platform = { store: app.get(EventStore), broker: app.get(Broker) };
  const health = healthService(proto, async () => (await readiness(platform)).ready, closing.signal);

  let server: Server | undefined;
  const url = `${isIPv6(settings.host) ? `[${settings.host}]` : settings.host}:${settings.grpcPort}`;
  const transport = new Transport({
    url,
    package: PACKAGE,
    packageDefinition: Object.fromEntries(
      proto.services.map((service) => [nameOf(service), definitionOf(service)]),
    ),
    credentials: credentialsOf(settings),
    gracefulShutdown: true,
    maxReceiveMessageLength: settings.maxBodyBytes,
    // Pings keep quiet streams open through proxies, and find clients that have vanished.
    keepalive: { keepaliveTimeMs: 30_000, keepaliveTimeoutMs: 20_000 },
    onLoadPackageDefinition: (_definition: unknown, started: Server) => {
      server = started;
      new ReflectionService({ all: { fileDescriptorProtos: proto.files } as never }).addToServer(started);
      started.addService(definitionOf(proto.health), health);
    },
  });
  bindAll(transport, proto.services, app);

  let drained: Promise<void> | undefined;
  app
    .getHttpAdapter()
    .getInstance()
    .addHook('onReady', (done) => void transport.listen((error) => done(error as Error | undefined)))
    .addHook('preClose', (done) => {
      closing.abort();
      const impatience = setTimeout(() => server?.forceShutdown(), DRAIN_MS);
      drained = transport.close().finally(() => clearTimeout(impatience));
      done();
    })
    .addHook('onClose', async () => drained);
}

function bindAll(transport: Transport, services: protobuf.Service[], app: NestFastifyApplication): void {
  const calls = new Calls(app.get(Gatekeeper), app.get(EventStreams), app.get(Failures));
  for (const service of services) {
    for (const method of service.methodsArray) {
      const rpc = RPCS[service.name]?.[method.name];
      if (!rpc) throw new Error(`${service.name}.${method.name} has no route in RPCS.`);
      const binding = {
        route: app.get(Routes).named(rpc.route),
        into: rpc.into,
        ...typesOf(method),
      };
      transport.bind(service.name, method, binding, calls);
    }
  }
}

function credentialsOf({ grpcTls }: Settings): ServerCredentials {
  if (!grpcTls) return ServerCredentials.createInsecure();
  try {
    const [cert, key] = [readFileSync(grpcTls.certificateFile), readFileSync(grpcTls.keyFile)];
    // Checked here, where the message can name the settings.
    createSecureContext({ cert, key });
    return ServerCredentials.createSsl(null, [{ cert_chain: cert, private_key: key }]);
  } catch (cause) {
    const rule =
      'COUNTERSIGN_GRPC_TLS_CERT and COUNTERSIGN_GRPC_TLS_KEY must name a PEM certificate and its key';
    throw new Error(`${rule}: ${(cause as Error).message}`, { cause });
  }
}
