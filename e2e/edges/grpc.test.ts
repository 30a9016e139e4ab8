import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { temporaryFolder } from '@countersign/testing';
import grpc from '@grpc/grpc-js';
import descriptor from 'protobufjs/ext/descriptor/index.js';
import { deployed, Deployment, EMAIL, eventually } from '../support/index.js';
import { Grpc, grpcAddress, PROTO_FOLDER, RPCS } from './grpc-client.js';

const run = promisify(execFile);
const EMAIL_REQUEST = { template: 'email-review', payload_json: JSON.stringify(EMAIL) };

describe('the protos', () => {
  test('have been compiled since their last change, by `npm run proto`', async () => {
    const fresh = `${temporaryFolder()}/descriptors.binpb`;
    await run(process.execPath, ['libs/contracts/build-descriptors.js', fresh]);
    expect(readFileSync(fresh).equals(readFileSync(`${PROTO_FOLDER}/descriptors.binpb`))).toBe(true);
  });
});

describe('gRPC', () => {
  const deployment = deployed('one process');

  test('reflection describes every RPC with its imports, and needs no key', async () => {
    const client = new Grpc({ url: deployment.url });
    const { service } = (await client.reflect({ list_services: '' })).list_services_response;
    const described = [];
    for (const { name } of service.filter((other) => other.name.startsWith('countersign.'))) {
      const { file_descriptor_response } = await client.reflect({ file_containing_symbol: name });
      const [file, ...others] = file_descriptor_response.file_descriptor_proto.map((bytes) =>
        descriptor.FileDescriptorProto.decode(bytes),
      );
      expect(others.map((other) => other.name)).toEqual(expect.arrayContaining(file.dependency));
      const own = file.service.find((other) => name.endsWith(`.${other.name}`));
      described.push(...own.method.map((method) => method.name));
    }
    expect(described.sort()).toEqual([...RPCS.keys()].sort());
  });

  test('health answers for the server and for its services only', async () => {
    const client = new Grpc({ url: deployment.url });
    expect(await client.call('Check')).toEqual({ status: 'SERVING' });
    expect(await client.call('Check', { service: 'countersign.v1.ReviewService' })).toEqual({
      status: 'SERVING',
    });
    expect(await client.outcome('Check', { service: 'other' })).toBe('NOT_FOUND');
  });

  test('every field of a request arrives, and a set zero differs from an unset one', async () => {
    const { agent } = await deployment.project();
    const { review } = await new Grpc(agent).call('CreateReview', {
      ...EMAIL_REQUEST,
      title: '',
      priority: 'PRIORITY_CRITICAL',
      confidence: 0,
      actions: ['approve', 'reject'],
      metadata_json: ' {"run": 7} ',
      timeout: { seconds: 600, action: 'auto_reject' },
      assignment_ladder: [{ actor: 'role:admin', trigger_after_seconds: 0 }],
      use_by: { seconds: 4102444800, nanos: 123_000_000 },
    });
    const rest = await agent.review(review.id);
    expect(rest).toMatchObject({
      title: null,
      priority: 'critical',
      confidence: 0,
      max_iterations: null,
      actions: ['approve', 'reject'],
      metadata: { run: 7 },
      timeout_action: 'auto_reject',
      assignment_ladder: [{ actor: 'role:admin', trigger_after_seconds: 0 }],
    });
    expect(review).toMatchObject({ priority: 'PRIORITY_CRITICAL', confidence: 0, decided_at: null });
    expect(review.max_iterations).toBeUndefined();
    expect(review.expires_at.seconds * 1000 + review.expires_at.nanos / 1e6).toBe(
      Date.parse(rest.expires_at),
    );
  });

  test('the messages name no field that the REST API lacks, and a create lacks none', async () => {
    const { agent } = await deployment.project();
    const names = (type) => type.type.field.map(({ name }) => name.replace(/_json$/, '')).sort();
    const { paths } = await agent.ok('GET', '/openapi.json');
    const { schema } = paths['/api/v1/reviews'].post.requestBody.content['application/json'];
    expect(names(RPCS.get('CreateReview').requestType)).toEqual(Object.keys(schema.properties).sort());
    const { review } = await new Grpc(agent).call('CreateReview', EMAIL_REQUEST);
    const rest = await agent.review(review.id);
    expect(Object.keys(review).filter((name) => !(name.replace(/_json$/, '') in rest))).toEqual([]);
  });

  test('a JSON field cannot add members to the request around it', async () => {
    const { agent } = await deployment.project();
    const error = await new Grpc(agent)
      .call('CreateReview', { payload_json: '{},"priority":"critical"' })
      .catch((failure) => failure);
    expect(error.code).toBe(grpc.status.INVALID_ARGUMENT);
    expect(error.details).toContain('payload_json is not valid JSON');
    expect(error.metadata.get('countersign-error-param')).toEqual(['payload_json']);
  });

  test('a payload that is not UTF-8 is refused rather than repaired', async () => {
    const { agent } = await deployment.project();
    const bytes = RPCS.get('CreateReview').requestSerialize({ payload_json: '{"a":"x"}' });
    bytes[bytes.indexOf('x')] = 0xff;
    expect(await new Grpc(agent).outcome('CreateReview', bytes)).toBe('INVALID_ARGUMENT malformed_request');
  });

  test('text that protobuf cannot hold is replaced, outside JSON only', async () => {
    const { agent } = await deployment.project();
    const { id } = await agent.submit({ template: null, title: 'a\ud800', payload: { text: 'a\ud800' } });
    const { review } = await new Grpc(agent).call('GetReview', { id });
    expect(review).toMatchObject({ title: 'a\ufffd', payload_json: '{"text":"a\\ud800"}' });
  });

  test('the size limit is the REST one', async () => {
    const { agent } = await deployment.project();
    const sized = (size) => ({ payload_json: JSON.stringify({ text: 'x'.repeat(size) }) });
    expect(await new Grpc(agent).outcome('CreateReview', sized(2 ** 20 - 100))).toBe('OK');
    expect(await new Grpc(agent).outcome('CreateReview', sized(2 ** 20))).toBe('RESOURCE_EXHAUSTED');
  });

  test('a deadline ends a wait', async () => {
    const { agent } = await deployment.project();
    const { id } = await agent.submit();
    const deadline = Date.now() + 200;
    expect(await new Grpc(agent).outcome('WaitReview', { id, timeout: 300 }, { deadline })).toBe(
      'DEADLINE_EXCEEDED',
    );
  });

  test('a stream ends when its key is revoked, and cannot be resumed', async () => {
    const { admin, agent } = await deployment.project();
    const stream = new Grpc(agent).stream('StreamEvents');
    await stream.got('open');
    await admin.ok('DELETE', `/settings/api-keys/${(await agent.ok('GET', '/auth/key-info')).id}`);
    expect(await stream.ended).toBe('UNAVAILABLE stream_ended');
    await eventually(async () =>
      expect(await new Grpc(agent).outcome('StreamEvents')).toBe('UNAUTHENTICATED invalid_api_key'),
    );
  });

  test('the example client gets its decision', async () => {
    const { agent, reviewer } = await deployment.project();
    const env = { COUNTERSIGN_GRPC: grpcAddress(deployment.url), COUNTERSIGN_API_KEY: agent.key };
    const example = run(process.execPath, ['examples/grpc/client.js'], { env });
    const { id } = await eventually(async () => {
      const { items } = await reviewer.ok('GET', '/reviews');
      expect(items).toHaveLength(1);
      return items[0];
    });
    await reviewer.decide(id, 'approved', { edited_payload: { subject: 'Refund sent' } });
    expect((await example).stdout).toContain('Sending "Refund sent" to customer@example.com');
  });

  test('shutdown answers waits, ends streams and exits cleanly', async () => {
    const { agent } = await deployment.project();
    const { id } = await agent.submit();
    const client = new Grpc(agent);
    const wait = client.call('WaitReview', { id, timeout: 300 });
    const [events, health] = [client.stream('StreamEvents'), client.stream('Watch')];
    // Calls on one connection start in order, so the wait has arrived once these have answered.
    await Promise.all([events.opened, health.opened]);
    expect(await deployment.servers[0].stop('SIGTERM')).toBe(0);
    expect((await wait).review.status).toBe('REVIEW_STATUS_PENDING');
    expect(await events.ended).toBe('UNAVAILABLE stream_ended');
    expect(await health.ended).toBe('OK');
    expect(health.messages).toEqual([{ status: 'SERVING' }, { status: 'NOT_SERVING' }]);
  });
});

describe('the gRPC port', () => {
  let deployment: Deployment;
  const start = (env) => (deployment = new Deployment('services', { services: ['review-api'], env })).start();
  afterEach(() => deployment.stop());

  test('serves TLS, and only TLS, when it has a certificate', async () => {
    const [cert, key] = ['cert', 'key'].map((name) => `${temporaryFolder()}/${name}.pem`);
    const request = 'req -x509 -nodes -newkey rsa:2048 -subj /CN=test -addext subjectAltName=DNS:localhost';
    await run('openssl', [...request.split(' '), '-out', cert, '-keyout', key]);
    await start({ COUNTERSIGN_GRPC_TLS_CERT: cert, COUNTERSIGN_GRPC_TLS_KEY: key });
    const client = new Grpc(deployment.operator, {
      credentials: grpc.credentials.createSsl(readFileSync(cert)),
      'grpc.ssl_target_name_override': 'localhost',
    });
    expect(await client.outcome('CreateReview', EMAIL_REQUEST)).toBe('OK');
    expect(await new Grpc(deployment.operator).outcome('Check')).toBe('UNAVAILABLE');
  });

  test('stops the start when its certificate is not one', async () => {
    const env = { COUNTERSIGN_GRPC_TLS_CERT: 'LICENSE', COUNTERSIGN_GRPC_TLS_KEY: 'LICENSE' };
    await expect(start(env)).rejects.toThrow('must name a PEM certificate and its key');
  });

  test('stays closed when it is 0', async () => {
    await start({ GRPC_PORT: '0' });
    expect(await new Grpc(deployment.operator).outcome('Check')).toBe('UNAVAILABLE');
  });
});
