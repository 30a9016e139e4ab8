import {
  actorLabel,
  AttachNoteDto,
  CreateNoteDto,
  isoTime,
  NoteProjectQuery,
  NoteQuery,
  UpdateNoteDto,
} from '@countersign/contracts';
import type { Page } from '@countersign/contracts';
import { EventStore, mapPage } from '@countersign/event-store';
import { Controller, Delete, Get, Param, Patch, Post } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { Filter, Input, Operation, Who } from '../http/operation.js';
import { NoteQueries } from './note-queries.js';
import type { Attachment, Note } from './note.js';
import { Notes } from './notes.js';

function presentAttachment({ id, target, by, at }: Attachment): object {
  return { id, target_kind: target.kind, target_id: target.id, attached_by: by.id, attached_at: isoTime(at) };
}

@Controller('api/v1/notes')
export class NotesController {
  constructor(
    private readonly store: EventStore,
    private readonly notes: Notes,
    private readonly queries: NoteQueries,
  ) {}

  @Post()
  @Operation('notes:write', 'Write a note, or a comment on a review', 201)
  async write(@Who() caller: Caller, @Input(CreateNoteDto) input: CreateNoteDto): Promise<object> {
    return this.present(await this.notes.write(caller, input));
  }

  @Get()
  @Operation('notes:read', 'List notes, newest first')
  async list(@Who() caller: Caller, @Filter(NoteQuery) filter: NoteQuery): Promise<Page<object>> {
    return mapPage(await this.queries.list(caller, filter), ({ state }) => this.present(state));
  }

  @Get('tags')
  @Operation('notes:read', 'List the tags in use')
  async tags(@Who() caller: Caller, @Filter(NoteProjectQuery) filter: NoteProjectQuery): Promise<object> {
    return { items: await this.queries.tags(caller, filter) };
  }

  @Get(':id')
  @Operation('notes:read', 'Read a note')
  async get(@Who() caller: Caller, @Param('id') id: string): Promise<object> {
    return this.present(await this.queries.get(caller, id));
  }

  @Patch(':id')
  @Operation('notes:write', 'Change your note')
  async edit(
    @Who() caller: Caller,
    @Param('id') id: string,
    @Input(UpdateNoteDto) input: UpdateNoteDto,
  ): Promise<object> {
    return this.present(await this.notes.edit(caller, id, input));
  }

  @Delete(':id')
  @Operation('notes:write', 'Delete a note, and erase its text', 204)
  delete(@Who() caller: Caller, @Param('id') id: string): Promise<void> {
    return this.notes.delete(caller, id);
  }

  @Post(':id/attachments')
  @Operation('notes:write', 'Attach your note to a review, a template or a chain run', 201)
  async attach(
    @Who() caller: Caller,
    @Param('id') id: string,
    @Input(AttachNoteDto) input: AttachNoteDto,
  ): Promise<object> {
    return presentAttachment(await this.notes.attach(caller, id, input));
  }

  @Delete(':id/attachments/:attachment_id')
  @Operation('notes:write', 'Detach your note', 204)
  detach(
    @Who() caller: Caller,
    @Param('id') id: string,
    @Param('attachment_id') attachmentId: string,
  ): Promise<void> {
    return this.notes.detach(caller, id, attachmentId);
  }

  private async present(note: Note): Promise<object> {
    return {
      id: note.id,
      project_id: note.projectId,
      author_id: note.author.id,
      author_display_fallback: actorLabel(note.author),
      // It may have been deleted since its row was read.
      body: (await this.store.vault.read(note.body)) ?? '',
      tags: note.tags,
      is_shared: note.shared,
      created_at: isoTime(note.createdAt),
      updated_at: isoTime(note.updatedAt),
      attachments: note.attachments.map(presentAttachment),
    };
  }
}
