import { found } from '@countersign/contracts';
import type { NoteProjectQuery, NoteQuery, Page } from '@countersign/contracts';
import { EventStore, pageOf } from '@countersign/event-store';
import type { Snapshot, ViewRow } from '@countersign/event-store';
import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import type { Expression, SelectQueryBuilder } from 'kysely';
import type { Caller } from '../access/caller.js';
import { isVisible, noteAggregate } from './note.js';
import type { Note } from './note.js';

interface Tables {
  notes: ViewRow<Note> & {
    author_id: string;
    shared: boolean;
    deleted: boolean;
    tags: string;
    targets: string;
  };
}

const TAGGED = sql<boolean>`tags <> '[]'`;

/** A subquery, or the planner may walk every note in order, hoping to fill its page early. */
function attachedTo(id: string): Expression<boolean> {
  return sql`id = any (array(select id from notes where targets @> ${JSON.stringify([{ id }])}))`;
}

@Injectable()
export class NoteQueries {
  constructor(private readonly store: EventStore) {}

  async get({ actor, projectId }: Caller, id: string): Promise<Note> {
    const note = await this.store.views.state(noteAggregate, projectId, id);
    return found(note && isVisible(note, actor) ? note : undefined, 'note');
  }

  list(caller: Caller, filter: NoteQuery): Promise<Page<Snapshot<Note>>> {
    const {
      author_id,
      is_shared,
      tags,
      attached_to_kind: kind,
      attached_to_id: id,
      has_attachments,
    } = filter;
    let notes = this.visible(caller, filter);
    if (author_id) notes = notes.where('author_id', '=', author_id);
    if (is_shared === true) notes = notes.where('shared', '=', true);
    if (is_shared === false)
      notes = notes.where('shared', '=', false).where('author_id', '=', caller.actor.id);
    if (tags) notes = notes.where(TAGGED).where('tags', '@>', JSON.stringify(tags));
    if (id) notes = notes.where(attachedTo(id));
    if (kind) notes = notes.where('targets', '@>', JSON.stringify([{ kind, id }]));
    if (has_attachments !== undefined) notes = notes.where('targets', has_attachments ? '<>' : '=', '[]');
    return pageOf(notes, filter);
  }

  async tags(caller: Caller, filter: NoteProjectQuery): Promise<string[]> {
    const rows = await this.visible(caller, filter)
      .where(TAGGED)
      .select(sql<string>`jsonb_array_elements_text(tags)`.as('tag'))
      .distinct()
      .execute();
    return rows.map(({ tag }) => tag).sort();
  }

  /** Private ones too. */
  async idsAttachedTo(targetId: string): Promise<string[]> {
    const rows = await this.store.database.query<{ id: string }>('select id from notes where targets @> $1', [
      JSON.stringify([{ id: targetId }]),
    ]);
    return rows.map(({ id }) => id);
  }

  private visible(
    { actor, projectId }: Caller,
    { project_id = projectId }: NoteProjectQuery,
  ): SelectQueryBuilder<Tables, 'notes', object> {
    return this.store.database
      .tables<Tables>()
      .selectFrom('notes')
      .where('project_id', '=', found(project_id === projectId ? projectId : undefined, 'project'))
      .where('deleted', '=', false)
      .where(sql<boolean>`(shared or author_id = ${actor.id})`);
  }
}
