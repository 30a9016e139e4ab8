import { Module } from '@nestjs/common';
import { TemplatesModule } from '../templates/templates.module.js';
import { NoteErasure } from './note-erasure.js';
import { NoteQueries } from './note-queries.js';
import { NotesController } from './notes.controller.js';
import { Notes } from './notes.js';

@Module({
  imports: [TemplatesModule],
  controllers: [NotesController, NoteErasure],
  providers: [NoteQueries, Notes],
})
export class NotesModule {}
