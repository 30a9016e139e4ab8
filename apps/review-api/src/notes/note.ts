import { refuse, started } from '@countersign/contracts';
import type {
  Actor,
  Aggregate,
  Identified,
  NoteEvent,
  NoteTarget,
  NoteText,
  Refused,
  Stamp,
} from '@countersign/contracts';
import { viewTable } from '@countersign/event-store';
import type { Migration } from '@countersign/event-store';

export interface Attachment {
  id: string;
  target: NoteTarget;
  by: Actor;
  at: number;
}

export interface Note extends Identified, NoteText {
  author: Actor;
  attachments: Attachment[];
  createdAt: number;
  /** Differs after every edit, since clients use it as the version. */
  updatedAt: number;
  deleted?: true;
}

function evolve(
  state: Note | undefined,
  event: NoteEvent,
  { streamId: id, projectId, at, actor }: Stamp,
): Note {
  if (event.type === 'note.written')
    return { id, projectId, ...event.text, author: actor, attachments: [], createdAt: at, updatedAt: at };
  const note = started(state);
  switch (event.type) {
    case 'note.edited':
      return { ...note, ...event.text, updatedAt: Math.max(at, note.updatedAt + 1) };
    case 'note.attached': {
      const attachment = { id: event.attachmentId, target: event.target, by: actor, at };
      return { ...note, attachments: [...note.attachments, attachment] };
    }
    case 'note.detached':
      return { ...note, attachments: note.attachments.filter((other) => other.id !== event.attachmentId) };
    case 'note.deleted':
      return { ...note, deleted: true, tags: [], attachments: [] };
  }
}

export const noteAggregate: Aggregate<Note, NoteEvent> = {
  kind: 'note',
  table: 'notes',
  evolve,
  columns: ({ author, shared, deleted, tags, attachments }) => ({
    author_id: author.id,
    shared,
    deleted: deleted ?? false,
    tags: JSON.stringify(tags),
    targets: JSON.stringify(attachments.map(({ target }) => target)),
  }),
};

export const notesMigration: Migration = {
  name: 'notes-1',
  sql: `
    ${viewTable(
      'notes',
      'author_id text not null, shared boolean not null, deleted boolean not null, tags jsonb not null, targets jsonb not null',
    )}
    create index notes_by_author on notes (project_id, author_id, id);
    create index notes_tagged on notes (project_id, id) where tags <> '[]';
    create index notes_by_tag on notes using gin (tags jsonb_path_ops) with (fastupdate = off) where tags <> '[]';
    create index notes_unattached on notes (project_id, id) where targets = '[]';
    create index notes_by_target on notes using gin (targets jsonb_path_ops) with (fastupdate = off);`,
};

export function isVisible({ deleted, shared, author }: Note, reader: Actor): boolean {
  return !deleted && (shared || author.id === reader.id);
}

export function unlessAuthor({ author }: Note, actor: Actor): Refused | undefined {
  if (author.id === actor.id) return undefined;
  return refuse(
    'forbidden',
    'not_note_author',
    'Only its author can change a note. An administrator can delete it.',
  );
}

export function unlessMayKeepPrivate(actor: Actor, shared: boolean): Refused | undefined {
  if (shared || actor.type === 'person') return undefined;
  const message = 'An API key cannot keep a private note. Send is_shared: true.';
  return refuse('unprocessable', 'private_note_not_allowed', message, 'is_shared');
}

export function unlessAsRead({ updatedAt }: Note, readAt: number): Refused | undefined {
  if (readAt === updatedAt) return undefined;
  return refuse(
    'conflict',
    'stale_updated_at',
    'This note has changed since you read it. Read it again.',
    'updated_at',
  );
}
