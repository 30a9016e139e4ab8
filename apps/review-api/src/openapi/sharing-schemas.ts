import { NOTE_TARGETS } from '@countersign/contracts';
import { flag, json, list, noted, nullable, object, oneOf, ref, text, time, uuid } from './shapes.js';
import type { Properties } from './shapes.js';

export const SHARING_SCHEMAS: Properties = {
  ReviewLink: object(
    {
      object: oneOf('review_token'),
      id: uuid,
      review_id: uuid,
      status: oneOf('active', 'used', 'expired', 'revoked', 'returned', 'closed'),
      ...nullable({ recipient_label: text, recipient_email: text }),
      require_code: flag,
      issued_by: text,
      created_at: time,
      expires_at: time,
    },
    {
      token: noted(text, 'Shown once.'),
      url: noted(text, 'The path, shown once.'),
      link: noted(text, 'The whole URL, shown once.'),
      emailed: flag,
    },
  ),
  SignerView: object({
    object: oneOf('link'),
    status: oneOf('open', 'code_required'),
    expires_at: time,
    can_ask_questions: flag,
    ...nullable({
      email_hint: text,
      review: noted(json, 'The part of the review that a signer may see. Null until the code is entered.'),
    }),
  }),
  SignerResult: object({ object: oneOf('link'), status: oneOf('used', 'returned') }, { decision: text }),
  Note: object({
    id: uuid,
    project_id: uuid,
    author_id: text,
    author_display_fallback: text,
    body: text,
    tags: list(text),
    is_shared: flag,
    created_at: time,
    updated_at: time,
    attachments: list(ref('NoteAttachment')),
  }),
  NoteAttachment: object({
    id: uuid,
    target_kind: oneOf(...NOTE_TARGETS),
    target_id: uuid,
    attached_by: text,
    attached_at: time,
  }),
};
