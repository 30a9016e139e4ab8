import { measure, measureAgainst, repeat } from '../rig/measure.js';
import { SIZES } from '../rig/payloads.js';

/** The five loads that Countersign and the baseline both serve. */
export async function coreLoads({ agent, reviewer, hook }, clients, email = SIZES.small.email, known = 200) {
  const ids = await repeat(known, 8, () => agent.create(email()));
  const withCallback = () => agent.create(email(), { callback_url: hook.url });
  const decideAndHear = (id) => hook.after(id, () => reviewer.decide(id));
  let turn = 0;
  return {
    create: { clients, run: () => agent.create(email()) },
    get: { clients, run: () => agent.bytes('GET', `reviews/${ids[turn++ % ids.length]}`) },
    'inbox page': { clients: 8, run: () => agent.bytes('GET', 'reviews?status=pending&limit=50') },
    'round trip': { clients, run: async () => decideAndHear(await withCallback()) },
    'decision to webhook': { prepare: withCallback, run: decideAndHear },
  };
}

/** Each load on `system`, as a multiple of the same on `yardstick`. */
export async function compare({ seconds, clients, report }, system, yardstick, names) {
  const [ours, theirs] = [await coreLoads(system, clients), await coreLoads(yardstick, clients)];
  for (const name of names ?? Object.keys(ours))
    report(name, await measureAgainst([system, ours[name]], [yardstick, theirs[name]], seconds));
}

/** Measures each of `loadsFor(email)` at each size. With `--ratios`, the baseline runs those that it can too. */
export async function bySize({ rig, report, seconds, ratios, ...options }, system, loadsFor) {
  const baseline = ratios && (await rig.baseline());
  for (const { label, email, clients = Infinity, most } of Object.values(SIZES)) {
    const bounds = { clients: Math.min(clients, options.clients), most };
    const theirs = baseline ? await coreLoads(baseline, bounds.clients, email, 1) : {};
    for (const [name, load] of Object.entries(await loadsFor(email))) {
      const ours = [system, { ...bounds, ...load }];
      const figures = theirs[name]
        ? measureAgainst(ours, [baseline, { ...theirs[name], ...bounds }], seconds)
        : measure(...ours, seconds);
      report(`${name}, ${label}`, await figures);
    }
  }
}

export async function ratios(bench) {
  await compare(bench, await bench.rig.services(), await bench.rig.baseline());
}

export async function slowCommit(bench) {
  const slow = { commitDelayMs: 3 };
  await compare(bench, await bench.rig.services(slow), await bench.rig.baseline(slow), ['create']);
}

export async function embedded(bench) {
  const system = await bench.rig.embedded();
  await compare(bench, system, await bench.rig.services(), ['round trip']);
  bench.report('memory', { rss_mb: system.gateway.rssMb });
  for (const nth of [1, 2, 3]) bench.report(`restart ${nth}`, { ready_ms: await system.gateway.restart() });
}
