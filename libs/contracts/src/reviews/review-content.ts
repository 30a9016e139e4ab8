import { EMPTY_OBJECT } from '../json/exact-json.js';
import type { ExactJson } from '../json/exact-json.js';
import type { ContentRef } from '../log/recorded.js';

export type ContentReader = (ref: ContentRef | undefined) => Promise<ExactJson | undefined>;
export type Members = ReadonlyMap<string, ExactJson>;

/** A stored object's members; none if it is absent or erased. */
export async function readMembers(read: ContentReader, ref: ContentRef | undefined): Promise<Members> {
  return ((await read(ref)) ?? EMPTY_OBJECT).members;
}
