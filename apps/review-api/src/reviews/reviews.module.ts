import { Module } from '@nestjs/common';
import { RunEffects } from '../chains/run-effects.js';
import { RunStarter } from '../chains/run-starter.js';
import { ProjectsModule } from '../projects/projects.module.js';
import { TemplatesModule } from '../templates/templates.module.js';
import { AnswersController } from './answers.controller.js';
import { Answers } from './commands/answers.js';
import { Deadlines } from './commands/deadlines.js';
import { Intake } from './commands/intake.js';
import { Lifecycle } from './commands/lifecycle.js';
import { Withdrawals } from './commands/withdrawals.js';
import { ReviewPages } from './queries/review-pages.js';
import { ReviewPresenter } from './queries/review-presenter.js';
import { ReviewQueries } from './queries/review-queries.js';
import { ReviewContext } from './review-context.js';
import { ReviewsController } from './reviews.controller.js';

const shared = [
  Answers,
  Deadlines,
  Intake,
  Lifecycle,
  ReviewContext,
  ReviewPages,
  ReviewPresenter,
  ReviewQueries,
  RunEffects,
];

@Module({
  imports: [ProjectsModule, TemplatesModule],
  controllers: [ReviewsController, AnswersController],
  providers: [...shared, RunStarter, Withdrawals],
  exports: shared,
})
export class ReviewsModule {}
