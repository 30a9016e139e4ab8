import { invalidField, RefusalError, StreamQuery, WaitQuery } from '@countersign/contracts';
import { Background } from '@countersign/event-store';
import { Controller, Get, Param, Post, Req, Res } from '@nestjs/common';
import type { OnApplicationBootstrap } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Caller } from '../access/caller.js';
import { Gatekeeper } from '../access/gatekeeper.js';
import { Filter, Operation, Who } from '../http/operation.js';
import { ReviewPresenter } from '../reviews/queries/review-presenter.js';
import type { ReviewResource } from '../reviews/queries/review-presenter.js';
import { EventStreams } from './event-streams.js';
import { abortedOnClose, SseSink } from './sse-sink.js';
import { TICKET_SECONDS, Tickets } from './tickets.js';
import { Waits } from './waits.js';

const HEARTBEAT_MS = 15_000;

@Controller('api/v1')
export class WaitingController implements OnApplicationBootstrap {
  private readonly sinks = new Set<SseSink>();

  constructor(
    private readonly waits: Waits,
    private readonly tickets: Tickets,
    private readonly streams: EventStreams,
    private readonly gatekeeper: Gatekeeper,
    private readonly presenter: ReviewPresenter,
    private readonly background: Background,
  ) {}

  onApplicationBootstrap(): void {
    this.background.every('stream heartbeats', HEARTBEAT_MS, () =>
      this.sinks.forEach((sink) => sink.heartbeat()),
    );
  }

  @Get('reviews/:id/wait')
  @Operation('reviews:read', 'Wait until the whole request is settled')
  async wait(
    @Who() caller: Caller,
    @Param('id') id: string,
    @Filter(WaitQuery) query: WaitQuery,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<ReviewResource> {
    return this.presenter.read(await this.waits.wait(caller, id, query, abortedOnClose(reply.raw)), caller);
  }

  @Post('events/ticket')
  @Operation('reviews:read', 'Get a single-use ticket for the event stream')
  async ticket(@Who() caller: Caller): Promise<object> {
    return { ticket: await this.tickets.issue(caller), expires_in: TICKET_SECONDS };
  }

  @Get('events/stream')
  @Operation('public', 'Follow the project’s events, with a ticket or a key')
  async stream(
    @Filter(StreamQuery) query: StreamQuery,
    @Req() request: FastifyRequest,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const header = request.headers['last-event-id'];
    if (header && !/^\d{1,15}$/.test(String(header))) {
      throw new RefusalError(
        invalidField('Last-Event-ID', 'Last-Event-ID must be the id of a frame from this stream.'),
      );
    }
    const caller = query.ticket
      ? await this.tickets.spend(query.ticket)
      : await this.gatekeeper.admit(request, 'reviews:read');
    const sink = new SseSink(reply);
    if (!sink.closed.aborted) this.sinks.add(sink);
    sink.closed.addEventListener('abort', () => this.sinks.delete(sink));
    await this.streams.follow(
      caller,
      { after: header ? Number(header) : query.last_event_id, reviewId: query.review_id },
      sink,
    );
  }
}
