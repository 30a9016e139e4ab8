import type { ContentRef } from '../log/recorded.js';
import { Optional, Required } from '../validation/fields.js';
import { PageQuery } from '../validation/page.dto.js';
import { flag, line, list, nested, oneOf, text, time } from '../validation/rules.js';

export const NOTE_TARGETS = ['review', 'template', 'chain_run'] as const;
export const MAX_NOTE_ATTACHMENTS = 20;

export interface NoteTarget {
  kind: (typeof NOTE_TARGETS)[number];
  id: string;
}

export interface NoteText {
  /** A JSON string, owned by the note. */
  body: ContentRef;
  tags: string[];
  /** Otherwise only its author sees it. */
  shared: boolean;
}

export type NoteEvent =
  | { type: 'note.written'; text: NoteText }
  | { type: 'note.edited'; text: NoteText }
  | { type: 'note.attached'; attachmentId: string; target: NoteTarget }
  | { type: 'note.detached'; attachmentId: string }
  // Its body is erased in the same commit.
  | { type: 'note.deleted'; reason: 'asked' | 'review_erased' };

const body = text(20_000, 1);
const tags = list(line(64), 20);

export class AttachNoteDto {
  @Required(oneOf(NOTE_TARGETS)) target_kind!: NoteTarget['kind'];
  @Required(line()) target_id!: string;
}

export class CreateNoteDto {
  @Required(body) body!: string;
  @Optional(tags) tags: string[] = [];
  @Optional(flag, 'Only a person can keep a note to themselves.') is_shared: boolean = true;
  @Optional(list(nested(AttachNoteDto), MAX_NOTE_ATTACHMENTS)) attachments: AttachNoteDto[] = [];
}

export class UpdateNoteDto {
  @Required(time, 'As you last read it. If the note has changed since, the answer is 409.')
  updated_at!: string;
  @Optional(body) body?: string;
  @Optional(tags) tags?: string[];
  @Optional(flag) is_shared?: boolean;
}

const OWN_PROJECT = 'If sent, it must be your own project’s.';

export class NoteProjectQuery {
  @Optional(line(), OWN_PROJECT) project_id?: string;
}

export class NoteQuery extends PageQuery {
  @Optional(line(), OWN_PROJECT) project_id?: string;
  @Optional(line()) author_id?: string;
  @Optional(flag) is_shared?: boolean;
  @Optional(tags, 'Notes that have all of these.') tags?: string[];
  @Optional(oneOf(NOTE_TARGETS)) attached_to_kind?: NoteTarget['kind'];
  @Optional(line()) attached_to_id?: string;
  @Optional(flag) has_attachments?: boolean;
}
