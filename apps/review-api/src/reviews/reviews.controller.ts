import { CreateReviewDto, RedeemDto, ResubmitDto, ReviewQuery, wholeList } from '@countersign/contracts';
import type { Page } from '@countersign/contracts';
import { Controller, Get, Param, Post, Put, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { Caller } from '../access/caller.js';
import { Filter, Input, Operation, Who } from '../http/operation.js';
import { Intake, toReviewRequest } from './commands/intake.js';
import { Lifecycle } from './commands/lifecycle.js';
import { ReviewPages } from './queries/review-pages.js';
import { ReviewPresenter } from './queries/review-presenter.js';
import type { ReviewResource } from './queries/review-presenter.js';
import { ReviewQueries } from './queries/review-queries.js';

/** The agent's side of a review. */
@Controller('api/v1/reviews')
export class ReviewsController {
  constructor(
    private readonly intake: Intake,
    private readonly lifecycle: Lifecycle,
    private readonly queries: ReviewQueries,
    private readonly pages: ReviewPages,
    private readonly presenter: ReviewPresenter,
  ) {}

  /** Other edges call this without a reply. */
  @Post()
  @Operation('reviews:create', 'Submit work for review', 201)
  async create(
    @Who() caller: Caller,
    @Input(CreateReviewDto) input: CreateReviewDto,
    @Res({ passthrough: true }) reply?: FastifyReply,
  ): Promise<ReviewResource> {
    const submitted = await this.intake.submit(caller, toReviewRequest(input));
    if (!submitted.created) reply?.code(200);
    return this.presenter.written(submitted);
  }

  @Get()
  @Operation('reviews:read', 'List reviews, newest first')
  list(@Who() caller: Caller, @Filter(ReviewQuery) filter: ReviewQuery): Promise<Page<ReviewResource>> {
    return this.pages.list(caller, filter);
  }

  @Get(':id')
  @Operation('reviews:read', 'Read a review')
  async get(@Who() caller: Caller, @Param('id') id: string): Promise<ReviewResource> {
    return this.presenter.read(await this.queries.get(caller.projectId, id), caller);
  }

  @Get(':id/versions')
  @Operation('reviews:read', 'List what was submitted, newest first')
  async versions(@Who() caller: Caller, @Param('id') id: string): Promise<Page<object>> {
    return wholeList(await this.queries.versions(await this.queries.get(caller.projectId, id)));
  }

  @Put(':id')
  @Operation('reviews:create', 'Resubmit after a request for changes')
  async resubmit(
    @Who() caller: Caller,
    @Param('id') id: string,
    @Input(ResubmitDto) input: ResubmitDto,
  ): Promise<ReviewResource> {
    return this.presenter.written(await this.lifecycle.resubmit(caller, id, input));
  }

  @Post(':id/cancel')
  @Operation('reviews:create', 'Withdraw a request')
  async cancel(@Who() caller: Caller, @Param('id') id: string): Promise<ReviewResource> {
    return this.presenter.written(await this.lifecycle.cancel(caller, id));
  }

  @Post(':id/redeem')
  @Operation('reviews:create', 'Claim an approval, so that exactly one worker acts on it')
  async redeem(
    @Who() caller: Caller,
    @Param('id') id: string,
    @Input(RedeemDto) input: RedeemDto,
  ): Promise<ReviewResource> {
    return this.presenter.written(await this.lifecycle.redeem(caller, id, input));
  }
}
