import { canonical, ExactJson, refuse, sameJson } from '@countersign/contracts';
import type { Field, Refused } from '@countersign/contracts';
import { sha256 } from '@countersign/crypto';
import { checkValues } from './fields.js';

export interface Approval {
  /** The payload with the edits merged in. Untouched fields keep their exact text. */
  value: ExactJson;
  /** Only the fields whose value changed; absent if none did. */
  changes?: ExactJson;
  digest: string;
}

export function approveAsIs(value: ExactJson): Approval {
  return { value, digest: `sha256:${sha256(canonical(value))}` };
}

/** `edits` may be the changed fields or the whole payload. `locked` says why nothing may change, if so. */
export function applyEdits(
  payload: ExactJson,
  edits: ExactJson | undefined,
  fields: Field[],
  locked?: string,
): Approval | Refused {
  const changes = new Map<string, ExactJson>();
  for (const [name, value] of edits?.members ?? []) {
    const before = payload.members.get(name);
    if (
      before ? sameJson(before, value) : value.kind === 'null' && fields.some((field) => field.name === name)
    )
      continue;
    const field = fields.find((candidate) => candidate.name === name);
    if (locked || !field?.editable) {
      const why = locked ?? (field || before ? 'it is locked' : 'it is not a field of this review');
      const path = `edited_payload.${name}`;
      return refuse(
        'invalid',
        'field_not_editable',
        `${path} cannot be changed: ${why}. Leave it out, or send it unchanged.`,
        path,
      );
    }
    changes.set(name, value);
  }
  const merged = new Map([...payload.members, ...changes]);
  const open = fields.filter(
    ({ name, editable }) =>
      changes.has(name) || (editable && !locked && (merged.get(name)?.kind ?? 'null') === 'null'),
  );
  const invalid = checkValues(open, merged, 'edited_payload', () => true);
  if (invalid) return invalid;
  return changes.size === 0
    ? approveAsIs(payload)
    : { ...approveAsIs(ExactJson.of(merged)), changes: ExactJson.of(changes) };
}
