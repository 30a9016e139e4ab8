import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from '@countersign/event-store';
import type { TestServer } from '@countersign/testing';
import { eventually } from '../support/index.js';
import type { Deployment, ServiceName } from '../support/index.js';
import type { Load } from './load.js';
import type { Random } from './random.js';
import type { Mood, Receivers } from './receivers.js';
import type { Wire } from './wire.js';

export const SERVICES: ServiceName[] = [
  'review-api',
  'delivery-worker',
  'chain-orchestrator',
  'decision-engine',
];

const LEASE_MS = 6000;
const STUCK_MS = 180_000;

const timed = (work: Promise<unknown>, since: number) => work.then(() => (performance.now() - since) / 1000);

export interface World {
  deployment: Deployment;
  postgres: TestServer;
  /** Straight to PostgreSQL, not over the wire. */
  database: Database;
  wire: Wire;
  receivers: Receivers;
  load: Load;
}

/** Seconds from a kill, with the replica still down. */
export interface Recovery {
  /** What `newWork` took just before the kill, with every replica up. It shows how busy the machine is. */
  usual: number;
  /** Until a new review, chain and workflow had each run to their end. */
  newWork: number;
  /** Until all the work that was under a lease at the kill had been done or taken over. */
  leasedWork: number;
}

/** Deals the faults like a deck, so that every kind comes up once in each sixteen. */
export class Nemesis {
  readonly done: string[] = [];
  readonly recoveries: Recovery[] = [];
  private restarts: Promise<unknown> = Promise.resolve();
  private brokerFaults: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly world: World,
    private readonly random: Random,
  ) {}

  async run(faults: number, beforeRound: () => Promise<void>) {
    while (this.done.length < faults) {
      for (const round of this.deal()) {
        if (this.done.length >= faults) break;
        await beforeRound();
        await round();
      }
    }
    await this.restarts;
  }

  /** Kills have rounds of their own, so that their recovery can be timed. Other faults strike three at once. */
  private deal() {
    const others = this.random.shuffled(Object.entries(this.faults()));
    const rounds: (() => Promise<unknown>)[] = [];
    while (others.length > 0) {
      const together = others.splice(0, 3);
      rounds.push(() => Promise.all(together.map(([name, strike]) => (this.done.push(name), strike()))));
    }
    const victims = this.random.shuffled(SERVICES);
    for (const services of [victims.splice(0, this.random.below(3)), victims])
      if (services.length > 0) rounds.push(() => this.kill(services));
    return this.random.shuffled(rounds);
  }

  private faults(): Record<string, () => Promise<unknown>> {
    const { postgres, wire, deployment } = this.world;
    const outage = async (server: TestServer, milliseconds: number) => {
      await server.crash();
      await sleep(milliseconds);
      await server.restart();
    };
    const inTurn = (fault: () => Promise<void>) => (this.brokerFaults = this.brokerFaults.then(fault));
    return {
      ...Object.fromEntries(SERVICES.map((service) => [`SIGSTOP ${service}`, () => this.freeze(service)])),
      ...Object.fromEntries(
        (['hang', 'reset', 'flap'] as const).map((mood) => [`receivers ${mood}`, () => this.sour(mood)]),
      ),
      'PostgreSQL crash': () => outage(postgres, this.random.below(1000)),
      'connections cut': () => sleep(this.random.below(1000)).then(() => wire.cutAll()),
      'connections cut in mid-commit': () => {
        wire.cutCommits(10);
        return eventually(() => expect(wire.cutting).toBe(false), { timeoutMs: STUCK_MS });
      },
      'NATS restart': () => inTurn(outage.bind(null, deployment.nats, this.random.below(2000))),
      'JetStream wiped': () => inTurn(() => deployment.nats.wipe()),
    };
  }

  private victim(service: ServiceName) {
    return this.world.deployment.running(service)[this.random.below(2)];
  }

  /** One freeze in four outlasts the leases, so the replica wakes holding work that another has taken over. */
  private async freeze(service: ServiceName) {
    const victim = this.victim(service);
    victim.signal('SIGSTOP');
    await sleep((this.random.below(4) === 0 ? LEASE_MS : 0) + 500 + this.random.below(1000));
    victim.signal('SIGCONT');
  }

  private async sour(mood: Mood) {
    this.world.receivers.moods.add(mood);
    await sleep(1000 + this.random.below(1000));
    this.world.receivers.recover(mood);
  }

  private async kill(services: ServiceName[]) {
    const { load, deployment } = this.world;
    const probe = () => eventually(() => load.probe(), { timeoutMs: STUCK_MS });
    // The time that follows belongs to this kill, not to the faults before it.
    await this.restarts;
    if (!deployment.servers.every(({ running }) => running)) throw new Error('A process died by itself.');
    const usual = await timed(probe(), performance.now());
    const victims = services.map((service) => this.victim(service));
    const began = performance.now();
    await Promise.all(victims.map((victim) => victim.stop('SIGKILL')));
    this.done.push(...services.map((service) => `SIGKILL ${service}`));
    const [newWork, leasedWork] = await Promise.all([
      timed(probe(), began),
      timed(this.leasesMoveOn(), began),
    ]);
    this.recoveries.push({ usual, newWork, leasedWork });
    // They start during the next round's faults.
    this.restarts = Promise.all(victims.map((victim) => victim.start()));
  }

  private async leasesMoveOn() {
    const leases = async () => {
      const rows = await this.world.database.query<{ lease: string }>(
        'select concat(stream_id, due_at, leased_by) as lease from timers where leased_by is not null',
      );
      return rows.map(({ lease }) => lease);
    };
    const held = new Set(await leases());
    await eventually(async () => expect((await leases()).filter((lease) => held.has(lease))).toEqual([]), {
      timeoutMs: STUCK_MS,
    });
  }
}
