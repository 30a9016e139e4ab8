import { Controller, Param, Post } from '@nestjs/common';
import type { Caller } from '../../access/caller.js';
import { Operation, Who } from '../../http/operation.js';
import { ReviewPresenter } from '../../reviews/queries/review-presenter.js';
import type { ReviewResource } from '../../reviews/queries/review-presenter.js';
import { Erasure } from './erasure.js';

@Controller('api/v1/reviews')
export class ErasureController {
  constructor(
    private readonly erasure: Erasure,
    private readonly presenter: ReviewPresenter,
  ) {}

  @Post(':id/erase')
  @Operation('admin', 'Erase a settled review’s content, with every copy of it')
  async erase(@Who() caller: Caller, @Param('id') id: string): Promise<ReviewResource> {
    return this.presenter.read(await this.erasure.erase(caller.actor, caller.projectId, id), caller);
  }
}
