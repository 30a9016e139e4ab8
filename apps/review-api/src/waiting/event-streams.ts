import { CHAIN_ENDINGS } from '@countersign/contracts';
import type { Recorded } from '@countersign/contracts';
import { EventStore } from '@countersign/event-store';
import { Injectable } from '@nestjs/common';
import { may } from '../access/caller.js';
import type { Caller } from '../access/caller.js';
import { Gatekeeper } from '../access/gatekeeper.js';
import { ReviewQueries } from '../reviews/queries/review-queries.js';
import { frameOf } from './frames.js';
import type { Frame } from './frames.js';
import { Watchers } from './watchers.js';

const PAGE = 500;
const ENDINGS = ['review.decided', 'review.closed', ...CHAIN_ENDINGS];

/** Where frames go: an SSE response, or a gRPC stream. */
export interface Sink {
  /** Drops the reader, rather than buffering, once it is too far behind. */
  send(frame: Frame): void;
  /** Resolves when the reader has taken what was sent, or has gone. */
  drained(): Promise<void>;
  end(): void;
  /** Aborts when the stream has ended, from either side. */
  closed: AbortSignal;
}

export interface Following {
  /** Resume after this frame id. */
  after?: number;
  reviewId?: string;
}

@Injectable()
export class EventStreams {
  constructor(
    private readonly store: EventStore,
    private readonly watchers: Watchers,
    private readonly queries: ReviewQueries,
    private readonly gatekeeper: Gatekeeper,
  ) {}

  /** Refuses before the first frame if it must. Resolves once the stream has caught up and is live. */
  async follow(caller: Caller, { after, reviewId }: Following, sink: Sink): Promise<void> {
    const { projectId, actor } = caller;
    const review = reviewId === undefined ? undefined : await this.queries.get(projectId, reviewId);
    const streamIds = review && [review.id, ...(review.header.seat ? [review.header.seat.runId] : [])];
    // An id from beyond the log's end predates a restore from backup.
    const { position: head } = await this.store.log.head();
    let position = Math.min(after ?? head, head);
    const show = (recorded: Recorded): void => {
      const frame = frameOf(recorded, actor.type === 'person');
      if (frame) sink.send(frame);
    };

    const endings =
      streamIds && after === undefined ? await this.read(projectId, streamIds, 0, head, ENDINGS) : [];
    sink.send({ id: (endings[0]?.position ?? position + 1) - 1, data: { type: 'open' } });
    endings.forEach(show);

    const stops = [
      this.watchers.watch(actor.id, () => sink.end()),
      this.watchers.onClosing(() => sink.end()),
    ];
    const stopAll = (): void => stops.forEach((stop) => stop());
    if (sink.closed.aborted) return stopAll();
    sink.closed.addEventListener('abort', stopAll);
    const stillAllowed = await this.gatekeeper.current(caller);
    if (!stillAllowed || !may(stillAllowed, 'reviews:read')) return sink.end();

    // The table gives the past a page at a time. Only for the last page are live events held back meanwhile.
    while (!streamIds && this.watchers.position - position > PAGE && !sink.closed.aborted) {
      const upTo = this.watchers.position;
      const events = await this.read(projectId, streamIds, position, upTo);
      events.forEach(show);
      position = events[PAGE - 1]?.position ?? upTo;
      await sink.drained();
    }
    if (sink.closed.aborted) return;
    let held: Recorded[] | undefined = [];
    const live = (recorded: Recorded): void => {
      if (held) held.push(recorded);
      else if (recorded.position > position) show(recorded);
    };
    stops.push(...(streamIds ?? [projectId]).map((id) => this.watchers.watch(id, live)));
    const upTo = this.watchers.position;
    const missed = position < upTo ? await this.read(projectId, streamIds, position, upTo) : [];
    const backlog = [...missed, ...held];
    held = undefined;
    backlog.forEach(live);
  }

  private async read(
    projectId: string,
    streamIds: string[] | undefined,
    after: number,
    upTo: number,
    types?: string[],
  ): Promise<Recorded[]> {
    const { log } = this.store;
    if (!streamIds) return log.read({ projectId, after, upTo, limit: PAGE });
    const streams = await Promise.all(
      streamIds.map((streamId) => log.read({ streamId, after, upTo, types })),
    );
    return streams.flat().sort((left, right) => left.position - right.position);
  }
}
