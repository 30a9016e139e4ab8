import { Module } from '@nestjs/common';
import { ProjectsModule } from '../projects/projects.module.js';
import { ReviewsModule } from '../reviews/reviews.module.js';
import { V1Controller } from './v1.controller.js';

@Module({ imports: [ProjectsModule, ReviewsModule], controllers: [V1Controller] })
export class V1Module {}
