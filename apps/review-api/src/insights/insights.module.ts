import { Module } from '@nestjs/common';
import { ReviewsModule } from '../reviews/reviews.module.js';
import { TemplatesModule } from '../templates/templates.module.js';
import { InsightsController } from './insights.controller.js';
import { Stats } from './stats.js';

@Module({ imports: [ReviewsModule, TemplatesModule], controllers: [InsightsController], providers: [Stats] })
export class InsightsModule {}
