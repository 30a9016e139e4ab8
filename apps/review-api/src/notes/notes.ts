import {
  accepted,
  ExactJson,
  found,
  MAX_NOTE_ATTACHMENTS,
  RefusalError,
  refuse,
} from '@countersign/contracts';
import type {
  AttachNoteDto,
  CreateNoteDto,
  NoteEvent,
  NoteTarget,
  UpdateNoteDto,
} from '@countersign/contracts';
import { EventStore, isId } from '@countersign/event-store';
import type { Unit } from '@countersign/event-store';
import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { stepIds } from '../reviews/commands/run-steps.js';
import { reviewAggregate } from '../reviews/review-view.js';
import { TemplateCatalog } from '../templates/template-catalog.js';
import { isVisible, noteAggregate, unlessAsRead, unlessAuthor, unlessMayKeepPrivate } from './note.js';
import type { Attachment, Note } from './note.js';

export function deleteNote(
  unit: Unit,
  note: Note,
  reason: Extract<NoteEvent, { reason: string }>['reason'],
): void {
  unit.append(noteAggregate, note, [{ type: 'note.deleted', reason }]);
  unit.erase(note.id);
}

/** Notes, which are also the comments on a review. */
@Injectable()
export class Notes {
  constructor(
    private readonly store: EventStore,
    private readonly catalog: TemplateCatalog,
  ) {}

  write(
    { actor, projectId }: Caller,
    { body, tags, is_shared: shared, attachments }: CreateNoteDto,
  ): Promise<Note> {
    accepted(unlessMayKeepPrivate(actor, shared));
    return this.store.transact(actor, async (unit) => {
      const id = unit.newId();
      const text = { body: unit.putContent(id, ExactJson.of(body)), tags: [...new Set(tags)], shared };
      let note = unit.append(noteAggregate, { projectId, id }, [{ type: 'note.written', text }]);
      for (const attachment of attachments) note = await this.attachTo(unit, note, attachment);
      return note;
    });
  }

  edit(caller: Caller, id: string, input: UpdateNoteDto): Promise<Note> {
    return this.change(caller, id, (note, unit) => {
      const shared = input.is_shared ?? note.shared;
      accepted(
        unlessAuthor(note, caller.actor) ??
          unlessMayKeepPrivate(caller.actor, shared) ??
          unlessAsRead(note, Date.parse(input.updated_at)),
      );
      const body = input.body === undefined ? note.body : unit.putContent(id, ExactJson.of(input.body));
      const text = { body, tags: [...new Set(input.tags ?? note.tags)], shared };
      return unit.append(noteAggregate, note, [{ type: 'note.edited', text }]);
    });
  }

  delete(caller: Caller, id: string): Promise<void> {
    return this.change(caller, id, (note, unit) => {
      if (caller.role !== 'admin') accepted(unlessAuthor(note, caller.actor));
      deleteNote(unit, note, 'asked');
    });
  }

  attach(caller: Caller, id: string, input: AttachNoteDto): Promise<Attachment> {
    return this.change(caller, id, async (note, unit) => {
      accepted(unlessAuthor(note, caller.actor));
      return found(attachmentTo(await this.attachTo(unit, note, input), input), 'attachment');
    });
  }

  detach(caller: Caller, id: string, attachmentId: string): Promise<void> {
    return this.change(caller, id, (note, unit) => {
      accepted(unlessAuthor(note, caller.actor));
      found(
        note.attachments.find((attachment) => attachment.id === attachmentId),
        'attachment',
      );
      unit.append(noteAggregate, note, [{ type: 'note.detached', attachmentId }]);
    });
  }

  private change<T>(
    { actor, projectId }: Caller,
    id: string,
    command: (note: Note, unit: Unit) => T | Promise<T>,
  ): Promise<T> {
    return this.store.transact(actor, async (unit) => {
      const note = await unit.load(noteAggregate, projectId, id);
      return command(found(note && isVisible(note, actor) ? note : undefined, 'note'), unit);
    });
  }

  private async attachTo(unit: Unit, note: Note, input: AttachNoteDto): Promise<Note> {
    if (attachmentTo(note, input)) return note;
    if (note.attachments.length >= MAX_NOTE_ATTACHMENTS) {
      const message = `A note has at most ${MAX_NOTE_ATTACHMENTS} attachments. Remove one first.`;
      throw new RefusalError(refuse('unprocessable', 'too_many_attachments', message));
    }
    const target = { kind: input.target_kind, id: input.target_id };
    await this.checkTarget(unit, note.projectId, target);
    return unit.append(noteAggregate, note, [{ type: 'note.attached', attachmentId: unit.newId(), target }]);
  }

  /** Loading the review guards it, so no comment can slip in behind its erasure. */
  private async checkTarget(unit: Unit, projectId: string, { kind, id }: NoteTarget): Promise<void> {
    if (kind === 'template') return void found(await this.catalog.byId(projectId, id), kind);
    const [reviewId = ''] =
      kind === 'chain_run' && isId(id) ? await stepIds(this.store, projectId, id) : [id];
    const { erased, header } = found(await unit.load(reviewAggregate, projectId, reviewId), kind);
    if (erased)
      throw new RefusalError(refuse('gone', 'review_erased', 'That review has been erased, with its notes.'));
    const template =
      kind === 'review' && header.template && (await this.catalog.byId(projectId, header.template.id));
    if (template && !template.definition.allow_notes) {
      const message = `The template ${template.definition.slug} does not allow notes on its reviews. Set its allow_notes.`;
      throw new RefusalError(refuse('forbidden', 'notes_disabled', message));
    }
  }
}

function attachmentTo({ attachments }: Note, input: AttachNoteDto): Attachment | undefined {
  return attachments.find(({ target }) => target.kind === input.target_kind && target.id === input.target_id);
}
