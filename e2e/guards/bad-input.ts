import fc from 'fast-check';
import { Grpc, RPCS, toMessage } from '../edges/grpc-client.js';
import { eventually } from '../support/index.js';
import type { Answer, Json } from './contract.js';
import { callTool, membersOf, ROUTES, RPC_TWINS, TOOL_TWINS } from './routes.js';
import type { Prepared, Route } from './routes.js';
import { AWKWARD_TEXT, serialize, spoiled, valuesFor } from './values.js';
import { World } from './world.js';
import type { Stage } from './world.js';

// For a longer search: GUARDS_SEED=2 GUARDS_RUNS=20 npm test -- e2e/guards -t 'bad input'
const seed = Number(process.env.GUARDS_SEED ?? 1);
const RUNS_PER_FIELD = Number(process.env.GUARDS_RUNS ?? 2);

const sample = <T>(arbitrary: fc.Arbitrary<T>, salt: string, numRuns = RUNS_PER_FIELD) =>
  fc.sample(arbitrary, {
    seed: Buffer.from(salt).reduce((sum, byte) => (sum * 31 + byte) | 0, seed),
    numRuns,
  });

const BAD_SEGMENTS = ['%00', '%ff', '%', '%ED%A0%80', 'x'.repeat(400), "'", '__proto__', 'f'.repeat(64)];

const brief = (value: Json) =>
  serialize(value ?? null)
    .replace(/(.)\1{40,}/gu, '$1…')
    .slice(0, 600);

type Change = (example: Prepared) => Partial<Prepared>;

export function badInputSuite(stage: Stage) {
  let world: World;
  beforeAll(async () => (world = await World.create(stage)));

  /** For each field that the document gives a route, values to put in its place, alone or with a second. */
  function overrides(route: Route, place: 'body' | 'query'): Json[] {
    const { parameters, requestBody } = stage.contract.operations.get(route.name);
    const fields: [string, Json][] =
      place === 'body'
        ? Object.entries(requestBody?.content['application/json'].schema.properties ?? {})
        : parameters.filter((other) => other.in === 'query').map(({ name, schema }) => [name, schema]);
    const each = fields.map(([name, schema]) =>
      valuesFor(schema, world.hookUrl).map((value) => ({ [name]: value })),
    );
    return each.flatMap((one, at) =>
      sample(fc.tuple(fc.oneof(fc.constant({}), fc.oneof(...each)), one), `${route.name} ${at}`).map(
        ([other, own]) => ({ ...other, ...own }),
      ),
    );
  }

  function changesTo(route: Route): Change[] {
    const asText = (value: Json) => (typeof value === 'string' ? value : serialize(value)).slice(0, 2000);
    const inQuery = (members: Json) =>
      Object.entries(members).map(([name, value]) => [name, [value].flat().map(asText)]);
    return [
      ...overrides(route, 'body').map((members): Change => ({ body }) => ({
        body: serialize({ ...body, ...members }),
      })),
      ...overrides(route, 'query').map((members): Change => ({ query }) => ({
        query: { ...query, ...Object.fromEntries(inQuery(members)) },
      })),
      ...route.params.flatMap((_name, at) =>
        sample(fc.constantFrom(...BAD_SEGMENTS), route.name).map((bad): Change => ({ params }) => ({
          params: params.with(at, bad),
        })),
      ),
      ...(route.method === 'GET' ? [] : sample(spoiled, route.name)).map((spoil): Change => ({ body }) => ({
        body: spoil(serialize(body ?? {})),
      })),
    ];
  }

  /** Tries each input on a prepared example, and prepares another when one has been used up. */
  async function faultsOf<T>(
    route: Route,
    inputs: T[],
    attempt: (example: Prepared, input: T) => Promise<{ accepted: boolean; faults: string[] }>,
  ) {
    const found = [];
    let example: Prepared | undefined;
    for (const input of inputs) {
      const { accepted, faults } = await attempt((example ??= await route.prepare(world)), input);
      found.push(...faults);
      if (accepted && route.method !== 'GET') example = undefined;
    }
    return found;
  }

  function judge(route: Route, answer: Answer) {
    if (answer.status >= 500) return [`${answer.status} ${answer.text}`];
    const unclear = /\bundefined\b|\[object |\bNaN\b|Cannot read/.test(answer.body?.error?.message ?? '');
    return [...(unclear ? [answer.text] : []), ...stage.contract.faults(route.name, answer)];
  }

  test.each(ROUTES.map((route) => [route.name, route] as const).filter(takesInput))(
    '%s',
    async (_name, route) => {
      const faults = await faultsOf(route, changesTo(route), async (example, change) => {
        const changed = change(example);
        const answer = await route.send({ ...example, ...changed });
        return {
          accepted: answer.status < 300,
          faults: judge(route, answer).map((fault) => `${fault} <- ${brief(changed)}`),
        };
      });
      expect(faults).toEqual([]);
    },
  );

  test.each(RPC_TWINS)('%s', async (rpc, route) => {
    const client = new Grpc(world.keys[route.scopes[0]]);
    const { requestType, requestSerialize } = RPCS.get(rpc);
    const numbers = [...requestType.type.field.map(({ number }) => number), 99];
    const inputs = numbers.flatMap((number) => sample(wireField(number), `${rpc} ${number}`));
    // Protobuf lets a later field replace an earlier one, so bad ones are added to a good message.
    const faults = await faultsOf(route, inputs, async (example, field) => {
      const good = requestSerialize(toMessage(rpc, membersOf(route, example)));
      const outcome = await client.outcome(rpc, Buffer.concat([good, field]));
      const clear = /^(OK|(INVALID_ARGUMENT|NOT_FOUND|FAILED_PRECONDITION|PERMISSION_DENIED) \S+)$/.test(
        outcome,
      );
      return { accepted: outcome === 'OK', faults: clear ? [] : [`${outcome} <- ${field.toString('hex')}`] };
    });
    expect(faults).toEqual([]);
  });

  test.each(TOOL_TWINS)('%s', async (tool, route) => {
    const ids = sample(valuesFor({ type: 'string' }, world.hookUrl), tool).map((review_id) => ({
      review_id,
    }));
    const inputs = [...overrides(route, 'body'), ...overrides(route, 'query'), ...ids];
    const faults = await faultsOf(route, inputs, async (example, members) => {
      const { status, text, body } = await callTool(world.keys[route.scopes[0]], tool, {
        ...membersOf(route, example),
        ...members,
      });
      const failed = status >= 500 || text.includes('internal_error') || typeof body.error?.code === 'number';
      return {
        accepted: status === 200 && !body.result?.isError,
        faults: failed ? [`${text} <- ${brief(members)}`] : [],
      };
    });
    expect(faults).toEqual([]);
  });

  test('what was accepted stops no consumer, and can still be read and exported', async () => {
    const { consumers } = await eventually(async () => {
      const health = await world.admin.ok('GET', '/webhooks/health');
      expect(health.consumers.filter(({ lag }) => lag > 0)).toEqual([]);
      return health;
    });
    expect(consumers.filter(({ parked }) => parked > 0)).toEqual([]);
    for (const route of ROUTES.filter(({ method, params }) => method === 'GET' && params.length === 0)) {
      const example = await route.prepare(world);
      const answer = await route.send({ ...example, query: { limit: 100, ...example.query } });
      expect([route.name, judge(route, answer)]).toEqual([route.name, []]);
    }
  });
}

function takesInput([, { method, params, rule }]: readonly [string, Route]) {
  return method !== 'GET' || params.length > 0 || rule !== 'public';
}

/** One protobuf field of any wire type: text, JSON, a number, a nested time, or bytes that are none of these. */
function wireField(number: number) {
  const varint = (value: bigint): number[] =>
    value < 128n ? [Number(value)] : [Number(value & 127n) | 128, ...varint(value >> 7n)];
  const tagged = (type: number, bytes: Iterable<number>) =>
    Buffer.from([...varint(BigInt(number * 8 + type)), ...bytes]);
  const sized = (bytes: Uint8Array) => tagged(2, [...varint(BigInt(bytes.length)), ...bytes]);
  const integer = fc
    .constantFrom(0n, 1n, 3n, 77n, 2n ** 31n, 2n ** 53n, 2n ** 63n - 1n, 2n ** 64n - 1n)
    .map(varint);
  const bytes = fc.uint8Array({ maxLength: 12 });
  return fc.oneof(
    fc.constantFrom(...AWKWARD_TEXT).map((text) => sized(Buffer.from(text))),
    valuesFor({ type: 'object' }, '').map((json) => sized(Buffer.from(serialize(json)))),
    integer.map((value) => tagged(0, value)),
    integer.map((seconds) => sized(Buffer.from([8, ...seconds]))),
    bytes.map(sized),
    fc.tuple(fc.nat(7), bytes).map(([type, rest]) => tagged(type, rest)),
  );
}
