import { systemActor } from '@countersign/contracts';
import type { Recorded } from '@countersign/contracts';
import {
  Conflict,
  currentTraceparent,
  Duplicate,
  LOG_START,
  Outage,
  safeMessage,
  SpanKind,
  traced,
  Unit,
} from '@countersign/event-store';
import type { Background, Draft, EventStore, Mark, SpanPlan } from '@countersign/event-store';
import type { Broker } from '../brokers/broker.js';
import { ConsumerLedger } from './consumer-ledger.js';
import type { ParkedStream } from './consumer-ledger.js';
import { Diverged, LogFeed, markOf } from './log-feed.js';

/** A cursor that has only passed events with no effect is saved this often. */
const SAVE_MS = 1000;
/** A reaction that a unique index refuses this often has not merely lost a race. */
const MAX_DUPLICATES = 5;

export interface ReactionOptions {
  /** Skips events cheaply. It must be pure. */
  when?(recorded: Recorded): boolean;
  /**
   * The reaction does not depend on what reactions to the events just before it wrote, so it may run
   * beside them and share their commit. Otherwise those are committed first.
   */
  independent?: boolean;
  /**
   * Names what the event is about, such as a run. The reaction depends only on earlier reactions with the
   * same subject, and reads what they wrote through its unit. It then waits for those, and shares their commit.
   */
  subject?: (recorded: Recorded) => string;
}

export interface Reaction extends ReactionOptions {
  types: readonly string[];
  handle(recorded: Recorded, unit: Unit): Promise<void>;
}

/**
 * Applies a service's reactions to each event exactly once: their effects commit together with a
 * compare-and-set of the cursor, so of two replicas that handle the same event only one counts.
 */
export class Consumer {
  private readonly feed: LogFeed;
  private readonly ledger: ConsumerLedger;
  private revision = -1;
  private mark: Mark = LOG_START;
  private saved = { position: 0, time: 0 };
  private replayedAt = 0;
  private parked = new Map<string, ParkedStream>();

  constructor(
    private readonly name: string,
    private readonly reactions: Reaction[],
    private readonly store: EventStore,
    private readonly background: Background,
  ) {
    this.feed = new LogFeed(store.log, background.signal);
    this.ledger = new ConsumerLedger(store.database);
  }

  async start(broker: Broker): Promise<void> {
    await this.ledger.register(this.name);
    this.background.repeat(`the ${this.name} subscription`, (signal) =>
      broker.consume(this.name, (batch) => this.feed.offer(batch), signal),
    );
    this.background.repeat(`the ${this.name} consumer`, async () => {
      try {
        await this.step();
      } catch (error) {
        this.revision = -1;
        if (!(error instanceof Conflict || error instanceof Diverged)) throw error;
        // The broker's copy may be what was refused.
        this.feed.forget();
      }
    });
  }

  private async step(): Promise<void> {
    let events = this.revision < 0 ? [] : await this.feed.fromBroker(this.mark);
    if (events.length === 0) {
      await this.refresh();
      events = await this.feed.fromTable(this.mark);
    }
    await this.apply(events);
    const longAgo = performance.now() - SAVE_MS;
    if (this.saved.time < longAgo && this.mark.position > this.saved.position)
      await this.commit(this.store.draft(), this.mark);
    if (this.replayedAt < longAgo && this.parked.size > 0) await this.replayParked();
  }

  /** Catches up with whatever another replica has committed. */
  private async refresh(): Promise<void> {
    const { revision, mark, parked } = await this.ledger.place(this.name);
    this.parked = new Map(parked.map((stream) => [stream.stream_id, stream]));
    if (revision === this.revision) return;
    this.revision = revision;
    this.mark = mark;
    this.saved.position = mark.position;
  }

  private async apply(events: Recorded[]): Promise<void> {
    let group: Recorded[] = [];
    for (const recorded of events) {
      const reactions = this.reactionsTo(recorded);
      if (reactions.length === 0) continue;
      if (reactions.every((reaction) => reaction.independent || reaction.subject)) group.push(recorded);
      else {
        await this.applyGroup(group);
        await this.applyGroup([recorded]);
        group = [];
      }
    }
    const last = events.at(-1);
    await this.applyGroup(group, last);
    if (last) this.mark = markOf(last);
  }

  private async applyGroup(
    group: Recorded[],
    upTo: Mark | undefined = group.at(-1),
    attempt = 1,
  ): Promise<void> {
    const live = group.filter(({ streamId }) => !this.parked.has(streamId));
    const [first] = live;
    if (!first || !upTo) return;
    try {
      const draft = await this.react(live);
      if (!draft.isEmpty) await this.commit(draft, upTo);
    } catch (error) {
      if (isPassing(error)) throw error;
      if (live.length > 1) for (const recorded of live) await this.applyGroup([recorded]);
      else if (error instanceof Duplicate && attempt < MAX_DUPLICATES)
        await this.applyGroup(live, upTo, attempt + 1);
      else await this.park(first, error, upTo);
    }
  }

  private async react(events: Recorded[]): Promise<Draft> {
    const draft = this.store.draft();
    const handle = async (recorded: Recorded): Promise<void> => {
      const traceparent = currentTraceparent() ?? recorded.traceparent;
      const unit = new Unit(draft, { actor: systemActor(this.name), traceparent });
      for (const reaction of this.reactionsTo(recorded)) await reaction.handle(recorded, unit);
    };
    const latest = new Map<string, Promise<void>>();
    const inTurn = (recorded: Recorded): Promise<void> => {
      const subjects = this.reactionsTo(recorded).flatMap((reaction) => reaction.subject?.(recorded) ?? []);
      const handled = Promise.all(subjects.flatMap((subject) => latest.get(subject) ?? [])).then(() =>
        traced(
          () => spanOf(recorded),
          () => handle(recorded),
        ),
      );
      for (const subject of subjects) latest.set(subject, handled);
      return handled;
    };
    await Promise.all(events.map(async (recorded) => inTurn(recorded)));
    return draft;
  }

  private reactionsTo(recorded: Recorded): Reaction[] {
    try {
      return this.reactions.filter(
        (reaction) => reaction.types.includes(recorded.event.type) && (reaction.when?.(recorded) ?? true),
      );
    } catch (error) {
      // A filter that throws parks its stream, as a reaction that throws does.
      return [{ types: [], handle: () => Promise.reject(error as Error) }];
    }
  }

  private async commit(draft: Draft, to: Mark): Promise<void> {
    await this.store.commit(draft, { name: this.name, revision: this.revision, to });
    this.revision++;
    this.saved = { position: to.position, time: performance.now() };
  }

  /** Sets a stream aside, from this event on, so that the others can carry on. */
  private async park(recorded: Recorded, error: unknown, cursorAt: Mark): Promise<void> {
    const stream: ParkedStream = {
      consumer: this.name,
      stream_id: recorded.streamId,
      project_id: recorded.projectId,
      position: recorded.position,
      event_type: recorded.event.type,
      error: safeMessage(error).slice(0, 300),
      replay: false,
    };
    const draft = this.store.draft();
    draft.rows.push({ table: 'parked_streams', row: { ...stream } });
    await this.commit(draft, cursorAt);
    this.parked.set(stream.stream_id, stream);
    this.background.log.error(
      { err: error, stream: stream.stream_id, position: stream.position },
      `${this.name} parked a stream`,
    );
  }

  private async replayParked(): Promise<void> {
    await this.refresh();
    for (const stream of [...this.parked.values()].filter(({ replay }) => replay)) {
      const range = { streamId: stream.stream_id, after: stream.position - 1, upTo: this.mark.position };
      await this.replay(stream, await this.store.log.read(range));
    }
    this.replayedAt = performance.now();
  }

  private async replay(stream: ParkedStream, events: Recorded[]): Promise<void> {
    for (const [index, recorded] of events.entries()) {
      try {
        const draft = await this.react([recorded]);
        draft.rows.push({
          table: 'parked_streams',
          row: { ...stream, position: events[index + 1]?.position },
        });
        await this.commit(draft, this.mark);
      } catch (error) {
        if (isPassing(error)) throw error;
        return this.park(recorded, error, this.mark);
      }
    }
    this.parked.delete(stream.stream_id);
  }
}

/** It says nothing about the event in hand, so the consumer starts again from its cursor. */
function isPassing(error: unknown): boolean {
  return error instanceof Outage || (error instanceof Conflict && !(error instanceof Duplicate));
}

function spanOf({ event, traceparent, streamId, position }: Recorded): SpanPlan {
  const attributes = { 'countersign.stream.id': streamId, 'countersign.position': position };
  return { name: `process ${event.type}`, kind: SpanKind.CONSUMER, parent: traceparent, attributes };
}
