import { contentRefsIn, recordedOf } from '@countersign/contracts';
import type { ConsistencyProof, Receipt, Recorded, ReviewEvent } from '@countersign/contracts';
import { leafHash, verifyConsistency, verifyInclusion } from '@countersign/crypto';
import type { Checkpoint } from '@countersign/crypto';
import { checkContent } from './content.js';
import { acceptCheckpoint, acceptKey, within } from './trust.js';
import type { Trust } from './trust.js';

export interface Proven {
  publicKey: Buffer;
  checkpoint: Checkpoint;
}

const hashesOf = (proof: string[]): Buffer[] => proof.map((hash) => Buffer.from(hash, 'base64'));

export function verifyReceipt(receipt: Receipt, trust: Trust): Proven & { events: Recorded<ReviewEvent>[] } {
  if (receipt.object !== 'receipt')
    throw new Error('It is not the answer of GET /api/v1/reviews/:id/receipt.');
  const publicKey = acceptKey(receipt.public_key, trust);
  const checkpoint = acceptCheckpoint(receipt.checkpoint, publicKey, receipt.project_id);
  const events = receipt.events.map(({ index, leaf, proof }) => {
    if (!verifyInclusion({ index, leafHash: leafHash(leaf), tree: checkpoint, proof: hashesOf(proof) }))
      throw new Error(`Event ${index} was changed: it is not in the log that the checkpoint signs.`);
    const recorded = recordedOf(receipt.project_id, leaf) as Recorded<ReviewEvent>;
    if (recorded.streamId !== receipt.review_id) throw new Error(`Event ${index} is not about this review.`);
    return recorded;
  });
  if (!events.some(({ event }) => event.type === 'review.decided' || event.type === 'review.closed'))
    throw new Error('It has no event that ends the review.');
  const named = new Set(receipt.events.flatMap(({ leaf }) => contentRefsIn(leaf)));
  for (const [index, content] of receipt.contents.entries()) {
    within(`contents[${index}]`, () => {
      if (!named.has(content.ref)) throw new Error('This content was added: no event names it.');
      checkContent(content);
    });
  }
  return { publicKey, checkpoint, events };
}

export function verifyConsistencyProof(claim: ConsistencyProof, trust: Trust): Proven {
  if (claim.object !== 'consistency_proof')
    throw new Error('It is not the answer of GET /api/v1/audit/consistency.');
  const publicKey = acceptKey(claim.public_key, trust);
  const newer = acceptCheckpoint(claim.checkpoint, publicKey);
  for (const { file, note } of trust.earlier) {
    const older = within(file, () => acceptCheckpoint(note, publicKey));
    if (older.origin !== newer.origin)
      throw new Error(`It is about the log ${newer.origin}, but ${file} is of ${older.origin}.`);
    if (older.size !== claim.from)
      throw new Error(
        `It starts from ${claim.from} events, but ${file} has ${older.size}. Ask with from=${older.size}.`,
      );
    if (!verifyConsistency({ older, newer, proof: hashesOf(claim.proof) }))
      throw new Error(`The log does not extend ${file}: history was rewritten, or the proof was changed.`);
  }
  return { publicKey, checkpoint: newer };
}
