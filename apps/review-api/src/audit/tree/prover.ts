import type { ProvenEvent } from '@countersign/contracts';
import {
  consistencyRanges,
  hashRanges,
  inclusionRanges,
  leafHash,
  planFetch,
  verifyConsistency,
  verifyInclusion,
} from '@countersign/crypto';
import type { LeafRange, MerkleNode, TreeHead } from '@countersign/crypto';
import { Database } from '@countersign/event-store';
import { Injectable } from '@nestjs/common';
import { BLOCK_LEVEL, BLOCK_SIZE, LEAF, readLeaves } from './leaves.js';
import { logDamaged } from './trees.js';
import type { SignedHead } from './trees.js';

/** Makes proofs against a signed head. Each is checked before it leaves, since the rows behind it are not signed. */
@Injectable()
export class Prover {
  /** The leaf hashes of the blocks that proofs against one head have needed. */
  private readonly blocks = new WeakMap<SignedHead, Map<number, MerkleNode[]>>();

  constructor(private readonly database: Database) {}

  async inclusion(head: SignedHead, position: number): Promise<ProvenEvent> {
    const [event] = await this.database.query<{ index: number; leaf: string }>(
      `select ${LEAF} as leaf, (
         select coalesce(max(index) + 1, 0) * ${BLOCK_SIZE} + (
           select count(*) from events
           where project_id = $1 and position > coalesce(max(block.last_position), 0) and position < $2)
         from (select * from audit_blocks where project_id = $1 and last_position < $2 order by last_position desc limit 1) block
       ) as index from events where position = $2`,
      [head.projectId, position],
    );
    if (!event || event.index >= head.size) throw logDamaged();
    const { index, leaf } = event;
    const proof = await this.hash(head, inclusionRanges(index, head.size));
    if (!verifyInclusion({ index, leafHash: leafHash(leaf), tree: head, proof })) throw logDamaged();
    return { index, leaf, proof: proof.map((hash) => hash.toString('base64')) };
  }

  /** The tree of the first `size` leaves, and the proof that the head extends it. */
  async consistency(head: SignedHead, size: number): Promise<{ older: TreeHead; proof: Buffer[] }> {
    const [root, ...proof] = await this.hash(head, [
      { start: 0, end: size },
      ...consistencyRanges(size, head.size),
    ]);
    const older = { size, root: root as Buffer };
    if (!verifyConsistency({ older, newer: head, proof })) throw logDamaged();
    return { older, proof };
  }

  private async hash(head: SignedHead, ranges: LeafRange[]): Promise<Buffer[]> {
    const { nodes, leaves } = planFetch(ranges, BLOCK_LEVEL);
    const stored = await this.database.query<{ level: number; index: number; hash: string }>(
      `select level, index, hash from unnest($2::smallint[], $3::bigint[]) wanted (level, index)
       join audit_nodes using (level, index) where project_id = $1`,
      [head.projectId, nodes.map(({ level }) => level), nodes.map(({ index }) => index)],
    );
    const known: MerkleNode[] = stored.map((node) => ({ ...node, hash: Buffer.from(node.hash, 'base64') }));
    for (const { start, end } of leaves) {
      for (let block = Math.floor(start / BLOCK_SIZE); block * BLOCK_SIZE < end; block++)
        known.push(...(await this.leavesOf(head, block)));
    }
    try {
      return hashRanges(ranges, known);
    } catch {
      throw logDamaged();
    }
  }

  private async leavesOf(head: SignedHead, block: number): Promise<MerkleNode[]> {
    const cached = this.blocks.get(head) ?? new Map<number, MerkleNode[]>();
    this.blocks.set(head, cached);
    let leaves = cached.get(block);
    if (leaves) return leaves;
    const [previous] = await this.database.query<{ last_position: number }>(
      'select last_position from audit_blocks where project_id = $1 and index = $2',
      [head.projectId, block - 1],
    );
    const rows = await readLeaves(this.database, head.projectId, previous?.last_position ?? 0, BLOCK_SIZE);
    leaves = rows.map(({ leaf }, offset) => ({
      level: 0,
      index: block * BLOCK_SIZE + offset,
      hash: leafHash(leaf),
    }));
    cached.set(block, leaves);
    return leaves;
  }
}
