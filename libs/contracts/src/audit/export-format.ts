// docs/export-format.md specifies these lines. Verifiers hash their bytes, so member order and spacing are fixed.
import type { Actor, ContentRef, Recorded } from '../log/recorded.js';
import { upcast } from '../log/upcast.js';

export const EXPORT_FORMAT = 'countersign-audit/1';

/** One event as the Merkle tree holds it: as stored, never upcast. */
export interface Leaf {
  position: number;
  at: string;
  stream: string;
  version: number;
  type: string;
  type_version: number;
  actor: Actor;
  data: object;
}

export interface SaltedContent {
  ref: ContentRef;
  salt: string;
  text: string;
}

export interface ExportHeader {
  format: string;
  project_id: string;
  public_key: string;
  content: boolean;
}

/** An event, and what proves that it is in a tree. */
export interface ProvenEvent {
  index: number;
  leaf: string;
  proof: string[];
}

export interface Receipt {
  object: 'receipt';
  review_id: string;
  project_id: string;
  public_key: string;
  checkpoint: string;
  events: ProvenEvent[];
  contents: SaltedContent[];
}

export interface ConsistencyProof {
  object: 'consistency_proof';
  from: number;
  public_key: string;
  checkpoint: string;
  proof: string[];
}

/** A checkpoint's first line. It has no host in it, because an installation can move. */
export function originOf(projectId: string): string {
  return `countersign/${projectId}`;
}

export function recordedOf(projectId: string, leafText: string): Recorded {
  const { position, at, stream, version, type, type_version, actor, data } = JSON.parse(leafText) as Leaf;
  const event = upcast(type, type_version, data);
  return { position, projectId, streamId: stream, version, at: Date.parse(at), actor, event };
}

// A secret's reference has a UUID after the colon, so it never matches.
const CONTENT_REF = /"[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}:[\w-]{43}"/g;

export function contentRefsIn(json: string): ContentRef[] {
  return (json.match(CONTENT_REF) ?? []).map((quoted) => quoted.slice(1, -1) as ContentRef);
}

export const exportLine = {
  header: ({ format, project_id, public_key, content }: ExportHeader): string =>
    JSON.stringify({ kind: 'header', format, project_id, public_key, content }),
  event: (index: number, hash: string, contents: number, leaf: string): string =>
    `{"kind":"event","index":${index},"hash":"${hash}","contents":${contents},"event":${leaf}}`,
  withheld: (index: number, hash: string, until: string): string =>
    JSON.stringify({ kind: 'withheld', index, hash, until }),
  content: ({ ref, salt, text }: SaltedContent): string =>
    JSON.stringify({ kind: 'content', ref, salt, text }),
  checkpoint: (checkpoint: string, seal?: string): string =>
    JSON.stringify({ kind: 'checkpoint', checkpoint, seal }),
};
