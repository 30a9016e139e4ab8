import { Module } from '@nestjs/common';
import { AccessModule } from '../access/access.module.js';
import { TemplatesModule } from '../templates/templates.module.js';
import { Founding } from './founding.js';
import { ProjectsController } from './projects.controller.js';
import { Projects } from './projects.js';

@Module({
  imports: [AccessModule, TemplatesModule],
  controllers: [ProjectsController],
  providers: [Founding, Projects],
  exports: [Projects],
})
export class ProjectsModule {}
