import { Module } from '@nestjs/common';
import { TemplateCatalog } from './template-catalog.js';
import { TemplatesController } from './templates.controller.js';
import { Templates } from './templates.js';

@Module({
  controllers: [TemplatesController],
  providers: [TemplateCatalog, Templates],
  exports: [TemplateCatalog, Templates],
})
export class TemplatesModule {}
