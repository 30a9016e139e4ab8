import type { EventOf, Recorded, ReviewEvent } from '@countersign/contracts';
import type { Unit } from '@countersign/event-store';
import { ReactsTo } from '@countersign/messaging';
import { Controller } from '@nestjs/common';
import { NoteQueries } from './note-queries.js';
import { noteAggregate } from './note.js';
import { deleteNote } from './notes.js';

type Erased = EventOf<ReviewEvent, 'review.erased'>;

/** Comments quote what they are about, so they go with their review, or with its chain run. */
@Controller()
export class NoteErasure {
  constructor(private readonly queries: NoteQueries) {}

  @ReactsTo<Erased>('review.erased', { independent: true })
  async eraseComments({ event, projectId, streamId, actor }: Recorded<Erased>, unit: Unit): Promise<void> {
    for (const target of new Set([streamId, event.owner])) {
      const ids = await this.queries.idsAttachedTo(target);
      for (const note of await Promise.all(ids.map((id) => unit.load(noteAggregate, projectId, id)))) {
        if (note && !note.deleted) deleteNote(unit.as(actor), note, 'review_erased');
      }
    }
  }
}
