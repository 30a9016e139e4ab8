import { Module } from '@nestjs/common';
import { ProjectsModule } from '../projects/projects.module.js';
import { TemplatesModule } from '../templates/templates.module.js';
import { AnswersController } from './answers.controller.js';
import { Answers } from './commands/answers.js';
import { Deadlines } from './commands/deadlines.js';
import { Intake } from './commands/intake.js';
import { Lifecycle } from './commands/lifecycle.js';
import { Superseding } from './commands/superseding.js';
import { ReviewPresenter } from './queries/review-presenter.js';
import { ReviewQueries } from './queries/review-queries.js';
import { ReviewContext } from './review-context.js';
import { ReviewsController } from './reviews.controller.js';

const shared = [Answers, Deadlines, Intake, Lifecycle, ReviewContext, ReviewPresenter, ReviewQueries];

@Module({
  imports: [ProjectsModule, TemplatesModule],
  controllers: [ReviewsController, AnswersController],
  providers: [...shared, Superseding],
  exports: shared,
})
export class ReviewsModule {}
