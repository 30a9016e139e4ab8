import { AnswerDto, AssignDto, DecideDto, TakeActionDto } from '@countersign/contracts';
import { EventStore } from '@countersign/event-store';
import { Controller, Param, Post } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { Input, Operation, Who } from '../http/operation.js';
import { changeReview } from './commands/acting.js';
import { Answers } from './commands/answers.js';
import { ReviewPresenter } from './queries/review-presenter.js';
import type { ReviewResource } from './queries/review-presenter.js';
import { claim, reassign, release } from './rules/assignment.js';
import { withdrawChangeRequest } from './rules/lifecycle.js';

/** The reviewer's side of a review. */
@Controller('api/v1/reviews/:id')
export class AnswersController {
  constructor(
    private readonly store: EventStore,
    private readonly answers: Answers,
    private readonly presenter: ReviewPresenter,
  ) {}

  @Post('decide')
  @Operation('reviews:decide', 'Approve, with or without edits, or reject')
  async decide(
    @Who() caller: Caller,
    @Param('id') id: string,
    @Input(DecideDto) input: DecideDto,
  ): Promise<ReviewResource> {
    return this.presenter.written(await this.answers.decide(caller, id, input));
  }

  @Post('action')
  @Operation('reviews:decide', 'Take one of the review’s actions')
  async act(
    @Who() caller: Caller,
    @Param('id') id: string,
    @Input(TakeActionDto) input: TakeActionDto,
  ): Promise<ReviewResource> {
    return this.presenter.written(
      await this.answers.answer(caller, id, { by: 'action', actionId: input.action_id }, input),
    );
  }

  @Post('retry')
  @Operation('reviews:decide', 'Ask the agent for changes')
  async retry(
    @Who() caller: Caller,
    @Param('id') id: string,
    @Input(AnswerDto) input: AnswerDto,
  ): Promise<ReviewResource> {
    return this.presenter.written(await this.answers.answer(caller, id, { by: 'retry' }, input));
  }

  @Post('cancel-request')
  @Operation('reviews:decide', 'Withdraw a request for changes')
  async cancelRequest(@Who() caller: Caller, @Param('id') id: string): Promise<ReviewResource> {
    return this.presenter.written(await changeReview(this.store, caller, id, withdrawChangeRequest));
  }

  @Post('veto')
  @Operation('reviews:decide', 'Veto what an agent has done; for people only')
  async veto(
    @Who() caller: Caller,
    @Param('id') id: string,
    @Input(AnswerDto) input: AnswerDto,
  ): Promise<ReviewResource> {
    return this.presenter.written(
      await this.answers.answer(caller, id, { by: 'monitoring', outcome: 'vetoed' }, input),
    );
  }

  @Post('confirm')
  @Operation('reviews:decide', 'Confirm what an agent has done; for people only')
  async confirm(
    @Who() caller: Caller,
    @Param('id') id: string,
    @Input(AnswerDto) input: AnswerDto,
  ): Promise<ReviewResource> {
    return this.presenter.written(
      await this.answers.answer(caller, id, { by: 'monitoring', outcome: 'confirmed' }, input),
    );
  }

  @Post('undo')
  @Operation('reviews:decide', 'Take back your decision inside its undo window')
  async undo(@Who() caller: Caller, @Param('id') id: string): Promise<ReviewResource> {
    return this.presenter.written(await this.answers.undo(caller, id));
  }

  @Post('claim')
  @Operation('reviews:decide', 'Keep others from deciding while you work on it')
  async claim(@Who() caller: Caller, @Param('id') id: string): Promise<ReviewResource> {
    return this.presenter.written(await changeReview(this.store, caller, id, claim));
  }

  @Post('release')
  @Operation('reviews:decide', 'Give up a claim')
  async release(@Who() caller: Caller, @Param('id') id: string): Promise<ReviewResource> {
    return this.presenter.written(await changeReview(this.store, caller, id, release));
  }

  @Post('reassign')
  @Operation('reviews:decide', 'Hand a review to someone else')
  async reassign(
    @Who() caller: Caller,
    @Param('id') id: string,
    @Input(AssignDto) { assignee }: AssignDto,
  ): Promise<ReviewResource> {
    return this.presenter.written(
      await changeReview(this.store, caller, id, (review, acting) => reassign(review, acting, assignee)),
    );
  }
}
