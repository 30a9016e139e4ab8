import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { Arrivals } from '../rig/http.js';
import { drive, percentiles, repeat, timed } from '../rig/measure.js';
import { SIZES } from '../rig/payloads.js';
import { coreLoads } from './ratios.js';

const HOLD_SECONDS = 300;
const MOST_WAKE_UPS = 1000;

/** Half the waiters hold a long poll and half an event stream, each for a review of its own. */
export async function waiters({ rig, report, waiters: count }) {
  const { agent, reviewer, gateway, settle } = await rig.services();
  const ids = await repeat(count, 32, () => agent.create(SIZES.small.email()));
  await settle();
  const before = gateway.rssMb;
  const arrivals = new Arrivals();
  const options = { timeout: 2 * HOLD_SECONDS * 1000 };
  const woken = [];
  const wake = (id) => (woken.push(id), arrivals.arrive(id));

  const poll = async (id) => {
    // A failure, like the end of the hold, counts as a wake-up for no reason.
    const end = () => wake(id);
    agent.get(`reviews/${id}/wait?timeout=${HOLD_SECONDS}`, options).then(end, end);
    // A held poll says nothing, so a read behind it paces the next one.
    await agent.bytes('GET', `reviews/${id}`);
  };
  const stream = async (id) => {
    const response = await agent.open('GET', `events/stream?review_id=${id}`, undefined, options);
    response.on('data', (chunk) => chunk.includes('review.decided') && wake(id)).on('error', () => wake(id));
  };
  await repeat(count, 32, (at) => (at % 2 ? stream : poll)(ids[at]));
  await sleep(1000);
  report(`holding ${count}`, { rss_before_mb: before, rss_mb: gateway.rssMb });

  const decided = ids.slice(0, MOST_WAKE_UPS);
  const times = await repeat(decided.length, 1, (at) =>
    timed(() => arrivals.after(ids[at], () => reviewer.decide(ids[at]))),
  );
  assert.deepEqual(woken, decided, 'Exactly the waiters whose reviews were decided must wake.');
  for (const [parity, kind] of ['long poll', 'event stream'].entries()) {
    const own = times.filter((_, at) => at % 2 === parity);
    report(`decision sent to ${kind} woken`, { calls: own.length, ...percentiles(own) });
  }
}

export async function idle({ rig, report, seconds }) {
  const programs = [...(await rig.services()).programs, (await rig.embedded()).gateway];
  // Compilation and collection go on for a while after start-up.
  await sleep(2 * seconds * 1000);
  const before = programs.map(({ cpuMs }) => cpuMs);
  const elapsed = await timed(() => sleep(4 * seconds * 1000));
  programs.forEach(({ name, cpuMs, rssMb }, at) =>
    report(name, { percent_of_a_core: (100 * (cpuMs - before[at])) / elapsed, rss_mb: rssMb }),
  );
}

/** Round trips without a pause, with each service's memory ten times along the way. */
export async function soak({ rig, report, clients, soak: seconds }) {
  const system = await rig.services();
  const { 'round trip': load } = await coreLoads(system, clients);
  for (let tenth = 1; tenth <= 10; tenth++) {
    const { per_second, p99_ms } = await drive(load, seconds / 10);
    const memory = Object.fromEntries(system.programs.map(({ name, rssMb }) => [`${name}_mb`, rssMb]));
    report(`at ${(tenth * seconds) / 10} s`, { per_second, p99_ms, ...memory });
  }
}
