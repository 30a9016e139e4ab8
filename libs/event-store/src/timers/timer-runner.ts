import { setTimeout as delay } from 'node:timers/promises';
import type { Aggregate, Identified, Timer } from '@countersign/contracts';
import { Alarm } from '../alarm.js';
import { pause } from '../background.js';
import type { Background } from '../background.js';
import { Outage } from '../database/outage.js';
import type { EventStore, TimerListener } from '../event-store.js';
import type { Snapshot } from '../read/views.js';
import { telemetry, traced } from '../telemetry.js';

const POLL_MS = 500;
const RENEW_MS = 2000;

export interface TimerWork<S extends Identified> {
  aggregate: Aggregate<S>;
  /** The most that one replica runs at once, in all and in one lane. */
  concurrency: number;
  laneConcurrency?: number;
  /**
   * Must commit an event that moves or clears the timer; if it throws, the timer fires again when its lease
   * ends. It may call `leaveLane` once it is done with whatever the lane protects.
   */
  run(snapshot: Snapshot<S>, leaveLane: () => void): Promise<void>;
}

interface Claimed extends Identified {
  lane: string;
  queued: boolean;
}

/** Claims due timers under a lease, on any replica, and renews the lease while their work runs. */
export class TimerRunner<S extends Identified> implements TimerListener {
  /** Stream id to the lane that it still occupies. */
  private readonly running = new Map<string, string | undefined>();
  private readonly lanes = new Map<string, number>();
  private readonly tasks = new Set<Promise<void>>();
  private readonly alarm: Alarm;
  private readonly laneSize: number;
  /** Due work may be waiting for a free slot. */
  private backlog = false;
  private vacated = 0;
  private nextPollAt = 0;

  constructor(
    private readonly store: EventStore,
    private readonly background: Background,
    private readonly work: TimerWork<S>,
  ) {
    this.alarm = new Alarm(background.signal);
    this.laneSize = work.laneConcurrency ?? work.concurrency;
  }

  start(): void {
    const { kind } = this.work.aggregate;
    this.store.timerListeners.set(kind, this);
    this.background.repeat(`${kind} timers`, () => this.poll());
    this.background.repeat(`${kind} timer leases`, (signal) => this.renew(signal));
  }

  reserve(id: string, { dueAt, lane = '', queue }: Timer): boolean {
    const free = this.running.size < this.work.concurrency && (this.lanes.get(lane) ?? 0) < this.laneSize;
    const startable = !queue && dueAt <= this.store.clock.now() && !this.running.has(id);
    if (!free || !startable || this.background.signal.aborted) return false;
    this.occupy(id, lane);
    return true;
  }

  settle(
    snapshot: Snapshot,
    timer: Timer,
    { reserved, committed }: { reserved: boolean; committed: boolean },
  ): void {
    if (reserved && committed) this.launch(snapshot.state, false, snapshot as Snapshot<S>);
    else if (reserved) this.vacate(snapshot.state.id);
    else if (committed && timer.dueAt < this.nextPollAt) {
      this.backlog = true;
      this.alarm.ring();
    }
  }

  private async poll(): Promise<void> {
    // Until this claim has answered, any timer could be the next one due.
    this.nextPollAt = Infinity;
    this.backlog = false;
    const vacatedBefore = this.vacated;
    const now = this.store.clock.now();
    const freeByLane = Object.fromEntries(
      [...this.lanes].map(([lane, used]) => [lane, Math.max(0, this.laneSize - used)]),
    );
    const free = Math.max(0, this.work.concurrency - this.running.size);
    const [{ claimed, next_due }] = (await this.store.database.query(
      'select * from claim_timers($1, $2, $3, $4, $5, $6, $7)',
      [
        this.work.aggregate.kind,
        new Date(now),
        this.store.replicaId,
        [...this.running.keys()],
        freeByLane,
        this.laneSize,
        free,
      ],
    )) as [{ claimed: Claimed[]; next_due: Date | null }];
    for (const timer of claimed.filter(({ id }) => !this.running.has(id))) {
      this.occupy(timer.id, timer.lane);
      this.launch(timer, timer.queued);
    }
    this.backlog ||= claimed.length > 0 || free === 0 || Object.values(freeByLane).includes(0);
    // A slot that came free during the claim rang no alarm.
    if (this.backlog && this.vacated !== vacatedBefore) this.alarm.ring();
    this.nextPollAt = Math.min(now + POLL_MS, next_due?.getTime() ?? Infinity);
    await this.alarm.sleep(Math.min(POLL_MS, Math.max(0, this.nextPollAt - this.store.clock.now())));
    // This claim may have been under way when shutdown began.
    if (this.background.signal.aborted) await Promise.all(this.tasks);
  }

  private launch({ projectId, id }: Identified, queued: boolean, known?: Snapshot<S>): void {
    const task = this.runOne(projectId, id, known)
      .catch((error: unknown) => {
        const { log } = this.background;
        if (error instanceof Outage)
          log.warn({ cause: error.message, stream: id }, 'a timer will fire again');
        else log.error({ err: error, stream: id }, 'a timer failed and will fire again');
      })
      .finally(() => {
        this.tasks.delete(task);
        this.vacate(id);
        if (queued) this.alarm.ring();
      });
    this.tasks.add(task);
  }

  private async runOne(projectId: string, id: string, known: Snapshot<S> | undefined): Promise<void> {
    const { aggregate } = this.work;
    const snapshot = known ?? (await this.store.views.load(aggregate, projectId, id));
    // Another replica may have finished the work between the claim and this read.
    const dueAt = (snapshot && aggregate.timer?.(snapshot.state)?.dueAt) ?? Infinity;
    if (!snapshot || dueAt > this.store.clock.now()) return;
    // The work continues the trace of the stream's latest event, on whichever replica it runs.
    const parent = telemetry.tracer && (await this.store.log.traceparentOf(id, snapshot.version));
    await traced(
      () => ({ name: `timer ${aggregate.kind}`, parent, attributes: { 'countersign.stream.id': id } }),
      () => this.work.run(snapshot, () => this.leaveLane(id)),
    );
  }

  /** Goes on after shutdown has begun, until the work in hand is done. */
  private async renew(signal: AbortSignal): Promise<void> {
    do {
      await (signal.aborted
        ? Promise.race([Promise.all(this.tasks), delay(RENEW_MS, 0, { ref: false })])
        : pause(RENEW_MS, signal));
      if (this.running.size === 0) continue;
      // Skipping locked rows means that this never waits for an append, and so cannot deadlock with one.
      await this.store.database.query(
        `update timers set leased_until = now() + lease_length() where stream_id in
         (select stream_id from timers where stream_id = any ($1) and leased_by = $2 for update skip locked)`,
        [[...this.running.keys()], this.store.replicaId],
      );
    } while (signal.aborted && this.tasks.size > 0);
  }

  private occupy(id: string, lane: string): void {
    this.running.set(id, lane);
    this.lanes.set(lane, (this.lanes.get(lane) ?? 0) + 1);
  }

  private leaveLane(id: string): void {
    const lane = this.running.get(id);
    if (lane === undefined) return;
    this.running.set(id, undefined);
    const used = (this.lanes.get(lane) ?? 1) - 1;
    if (used === 0) this.lanes.delete(lane);
    else this.lanes.set(lane, used);
    this.slotFreed();
  }

  private vacate(id: string): void {
    this.leaveLane(id);
    this.running.delete(id);
    this.slotFreed();
  }

  private slotFreed(): void {
    this.vacated++;
    if (this.backlog) this.alarm.ring();
  }
}
