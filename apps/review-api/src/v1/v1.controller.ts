import { accepted, callbackV1Data, V1CreateReviewDto } from '@countersign/contracts';
import type { Decision } from '@countersign/contracts';
import { EventStore } from '@countersign/event-store';
import { Controller, Get, Param, Post, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { Caller } from '../access/caller.js';
import { Input, Operation, Who } from '../http/operation.js';
import { Projects } from '../projects/projects.js';
import { Intake } from '../reviews/commands/intake.js';
import { ReviewQueries } from '../reviews/queries/review-queries.js';
import { ReviewContext } from '../reviews/review-context.js';
import { authorization, brief, finalDecision, settledAt } from '../reviews/rules/review.js';
import type { Review } from '../reviews/rules/review.js';
import { fromV1 } from './v1-request.js';

@Controller('v1/reviews')
export class V1Controller {
  constructor(
    private readonly store: EventStore,
    private readonly intake: Intake,
    private readonly queries: ReviewQueries,
    private readonly context: ReviewContext,
    private readonly projects: Projects,
  ) {}

  @Post()
  @Operation('reviews:create', 'Submit work for review, in the callback.v1 dialect', 201)
  async create(
    @Who() caller: Caller,
    @Input(V1CreateReviewDto) input: V1CreateReviewDto,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<object> {
    const { review, created } = await this.intake.submit(caller, accepted(fromV1(input)));
    if (!created) reply.code(200);
    return { review_id: review.id, status: wholeRequest(review).status };
  }

  @Get(':id')
  @Operation('reviews:read', 'Poll a review for its status and its callback’s data')
  async get(@Who() { projectId }: Caller, @Param('id') id: string): Promise<object> {
    const review = await this.queries.get(projectId, id);
    const [project, policy] = await Promise.all([
      this.projects.get(projectId),
      this.context.shownPolicy(review),
    ]);
    const { status, decision } = wholeRequest(review);
    const source = { reviewId: id, projectSlug: project.slug, review: brief(review), policy, decision };
    return {
      status,
      authorized: authorization(review) !== undefined,
      ...(await callbackV1Data(source, this.store.vault.read)),
    };
  }
}

/** This dialect knows nothing of chains, so it speaks for the run and never for one step. */
function wholeRequest(review: Review): { status: string; decision: Decision | undefined } {
  const decision = review.header.seat ? review.run?.decision : finalDecision(review);
  return { status: decision ? 'decided' : settledAt(review) === undefined ? 'pending' : 'expired', decision };
}
