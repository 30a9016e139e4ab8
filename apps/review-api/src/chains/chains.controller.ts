import {
  chainMessages,
  ChainRunQuery,
  CreateChainRunDto,
  RefusalError,
  refuse,
} from '@countersign/contracts';
import type { ChainRun, Page } from '@countersign/contracts';
import { EventStore, mapPage, Outage } from '@countersign/event-store';
import { ServiceClient } from '@countersign/messaging';
import { Controller, Get, Param, Post, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { Caller } from '../access/caller.js';
import { Filter, Input, Operation, Who } from '../http/operation.js';
import { Intake, toReviewRequest } from '../reviews/commands/intake.js';
import { Lifecycle } from '../reviews/commands/lifecycle.js';
import { ReviewQueries } from '../reviews/queries/review-queries.js';
import { Waits } from '../waiting/waits.js';
import { presentRun } from './run-presenter.js';
import { RunReader } from './run-reader.js';

type RunResource = Record<string, unknown>;

@Controller('api/v1')
export class ChainsController {
  constructor(
    private readonly store: EventStore,
    private readonly intake: Intake,
    private readonly lifecycle: Lifecycle,
    private readonly reviews: ReviewQueries,
    private readonly runs: RunReader,
    private readonly waits: Waits,
    private readonly client: ServiceClient,
  ) {}

  @Post('chain-runs')
  @Operation('reviews:create', 'Send one request along a route of approvers', 201)
  async create(
    @Who() caller: Caller,
    @Input(CreateChainRunDto) { definition, initial_payload, ...rest }: CreateChainRunDto,
    @Res({ passthrough: true }) reply?: FastifyReply,
  ): Promise<RunResource> {
    const { review, created } = await this.intake.submit(caller, {
      ...toReviewRequest({ ...rest, payload: initial_payload }),
      chain: definition,
    });
    if (!created) reply?.code(200);
    return this.present(await this.runs.read(caller.projectId, review.header.seat?.runId ?? ''));
  }

  @Get('chain-runs')
  @Operation('reviews:read', 'List chain runs, newest first')
  async list(
    @Who() caller: Caller,
    @Filter(ChainRunQuery) filter: ChainRunQuery,
  ): Promise<Page<RunResource>> {
    const ids = await this.client.ask(chainMessages.list, caller, filter);
    return mapPage(ids, async (id) => this.present(await this.runs.read(caller.projectId, id)));
  }

  @Get('chain-runs/:id')
  @Operation('reviews:read', 'Read a chain run')
  async get(@Who() { projectId }: Caller, @Param('id') id: string): Promise<RunResource> {
    return this.present(await this.runs.settled(projectId, id));
  }

  @Get('reviews/:id/chain')
  @Operation('reviews:read', 'Read the run that a review is a step of')
  async ofReview(@Who() caller: Caller, @Param('id') id: string): Promise<RunResource> {
    const { seat } = (await this.reviews.get(caller.projectId, id)).header;
    if (!seat)
      throw new RefusalError(
        refuse(
          'not_found',
          'review_not_in_chain',
          'This review is not a step of a chain. Its own status is the result.',
        ),
      );
    return { ...(await this.get(caller, seat.runId)), current_step_number: seat.number };
  }

  @Post('chain-runs/:id/abort')
  @Operation('reviews:create', 'End a run; its open reviews expire')
  async abort(@Who() caller: Caller, @Param('id') id: string): Promise<RunResource> {
    const { firstReviewId } = (await this.runs.read(caller.projectId, id)).brief;
    await this.lifecycle.cancel(caller, firstReviewId);
    // A decision that was committed first still counts, and only the orchestrator knows what it led to.
    const { run: result } = await this.waits.wait(
      caller,
      firstReviewId,
      { timeout: 5 },
      new AbortController().signal,
    );
    if (!result) throw new Outage('chain-orchestrator has not yet ended the run.');
    if (result.status !== 'aborted')
      throw new RefusalError(
        refuse(
          'conflict',
          'chain_already_ended',
          `This run was ${result.status} first. Read it for the result.`,
        ),
      );
    const run = await this.runs.read(caller.projectId, id);
    return {
      ...(await this.present(run)),
      skipped: run.steps.filter(({ number }) => !run.progress[number]?.result).length,
    };
  }

  private present(run: ChainRun): Promise<RunResource> {
    return presentRun(run, this.store.vault.read);
  }
}
