import type { ContentRef, SaltedContent } from '@countersign/contracts';
import type { Database } from '@countersign/event-store';

export interface StoredContent {
  ref: ContentRef;
  salt: string;
  /** Null if it is larger than was asked for. */
  text: string | null;
}

export function isWhole(content: StoredContent): content is SaltedContent {
  return content.text !== null;
}

/**
 * Leaves out what has been erased. A name that a user chose can look like a reference, so content whose owner is
 * in another project is left out too.
 */
export function readContents(
  database: Database,
  projectId: string,
  refs: ContentRef[],
  maxBytes = 2 ** 30,
): Promise<StoredContent[]> {
  return database.query(
    `select ref, found.* from string_to_table($2, ' ') ref, lateral (
       select salt, case when octet_length(body) <= $3 then body end as text from contents
       where owner = left(ref, 36)::uuid and digest = substr(ref, 38)
         and not exists (select from events where stream_id = owner and version = 1 and project_id <> $1 offset 0)
       limit 1) found`,
    [projectId, refs.join(' '), maxBytes],
  );
}
