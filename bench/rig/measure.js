const MOST_CALLS = 2_000_000;

/** Runs `work(index)` `count` times, at most `clients` at once, and gives the results in order. */
export async function repeat(count, clients, work) {
  const results = [];
  let next = 0;
  const client = async () => {
    for (let index = next++; index < count; index = next++) results[index] = await work(index);
  };
  await Promise.all(Array.from({ length: clients }, client));
  return results;
}

export function percentiles(times) {
  const sorted = Float64Array.from(times).sort();
  const at = (share) => sorted[Math.ceil(share * sorted.length) - 1];
  return { p50_ms: at(0.5), p99_ms: at(0.99) };
}

export async function timed(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/**
 * A closed loop: each client calls again as soon as it has its answer. `prepare` is outside the times, and
 * its result goes to `run`; such a measure has no rate. The first failure ends the loop and is thrown.
 */
export async function drive({ clients = 1, most = MOST_CALLS, prepare, run }, seconds) {
  const times = [];
  const began = performance.now();
  let calls = 0;
  let failure;
  const client = async () => {
    do {
      calls++;
      const prepared = await prepare?.();
      times.push(await timed(() => run(prepared)));
    } while (!failure && calls < most && performance.now() - began < seconds * 1000);
  };
  await Promise.all(Array.from({ length: clients }, () => client().catch((error) => (failure ??= error))));
  if (failure) throw failure;
  const per_second = prepare ? undefined : (times.length * 1000) / (performance.now() - began);
  return { clients, calls, per_second, ...percentiles(times) };
}

/** Warms up for a third of the time, then measures. */
export async function measure(system, load, seconds) {
  await drive(load, seconds / 3);
  await system.settle();
  const result = await drive(load, seconds);
  await system.settle();
  return result;
}

/** Measures both, and gives the first as a multiple of the second: of its rate, or else of its median time. */
export async function measureAgainst([system, load], [yardstick, theirs], seconds) {
  const other = await measure(yardstick, theirs, seconds);
  const result = await measure(system, load, seconds);
  const figure = result.per_second ? 'per_second' : 'p50_ms';
  return { ...result, [`against_${figure}`]: other[figure], ratio: result[figure] / other[figure] };
}
