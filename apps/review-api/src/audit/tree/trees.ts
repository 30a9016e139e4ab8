import { RefusalError, refuse } from '@countersign/contracts';
import { leafHash, MerkleTree } from '@countersign/crypto';
import type { TreeHead } from '@countersign/crypto';
import { Database } from '@countersign/event-store';
import { Injectable } from '@nestjs/common';
import { BLOCK_LEVEL, LEAF, nextEvents, UNDO_ENDS } from './leaves.js';
import { Notary } from './notary.js';

const EVENTS_A_ROUND = 4096;

/** A project's tree as last sealed. */
export interface SignedHead extends TreeHead {
  projectId: string;
  /** Of the last event in the tree. */
  position: number;
  checkpoint: string;
}

interface HeadRow {
  project_id: string;
  size: number;
  position: number;
  frontier: string;
  checkpoint: string;
}

interface Growing {
  projectId: string;
  tree: MerkleTree;
  position: number;
  /** The last position of the last full block. */
  blockEnd: number;
  checkpoint: string;
  added: number;
}

export interface Round {
  heads: SignedHead[];
  /** Projects that may have more events to seal. */
  unfinished: string[];
  /** Projects whose stored tree is not the one that was signed. They are left as they are. */
  damaged: string[];
}

export function logDamaged(): RefusalError {
  const message =
    'This project’s log no longer matches its signed checkpoint: the database was changed directly. ' +
    'Verify an export against a checkpoint that you kept, and restore from a backup.';
  return new RefusalError(refuse('conflict', 'audit_log_damaged', message));
}

/**
 * Grows each project's Merkle tree. The result depends on the log alone and a head only ever grows, so any
 * replicas may do this at once.
 */
@Injectable()
export class Trees {
  constructor(
    private readonly database: Database,
    private readonly notary: Notary,
  ) {}

  /** A head that covers every event committed before this call. */
  async current(projectId: string): Promise<SignedHead> {
    for (;;) {
      const { heads, unfinished } = await this.grow([projectId]);
      if (!heads[0]) throw logDamaged();
      if (unfinished.length === 0) return heads[0];
    }
  }

  async behind(): Promise<string[]> {
    const rows = await this.database.query<{ id: string }>(
      `select id from projects left join audit_heads head on head.project_id = id,
       lateral (${nextEvents('id', 'coalesce(head.position, 0)', '1')}) unsealed`,
    );
    return rows.map(({ id }) => id);
  }

  /** Two reads and at most one commit, however many projects there are. */
  async grow(projectIds: string[]): Promise<Round> {
    const trees = await this.load(projectIds);
    const share = Math.ceil(EVENTS_A_ROUND / projectIds.length);
    const leaves = await this.database.query<{ n: number; position: number; leaf: string }>(
      `select n::integer, position, ${LEAF} as leaf
       from unnest($1::uuid[], $2::bigint[]) with ordinality sealed (id, up_to, n), lateral (${nextEvents('id', 'up_to', '$3')}) page`,
      [trees.map(({ projectId }) => projectId), trees.map(({ position }) => position), share],
    );
    const nodes: object[] = [];
    const blocks: object[] = [];
    for (const { n, position, leaf } of leaves) {
      const growing = trees[n - 1] as Growing;
      const project_id = growing.projectId;
      for (const { level, index, hash } of growing.tree.append(leafHash(leaf))) {
        if (level >= BLOCK_LEVEL) nodes.push({ project_id, level, index, hash: hash.toString('base64') });
        if (level !== BLOCK_LEVEL) continue;
        blocks.push({ project_id, index, after_position: growing.blockEnd, last_position: position });
        growing.blockEnd = position;
      }
      growing.position = position;
      growing.added++;
    }
    const grown = trees.filter(({ added }) => added > 0);
    for (const growing of grown)
      growing.checkpoint = this.notary.sign(growing.projectId, headOf(growing.tree));
    if (grown.length > 0) await this.save(grown.map(toRow), nodes, blocks);
    return {
      heads: trees.map(({ projectId, position, checkpoint, tree }) => ({
        projectId,
        position,
        checkpoint,
        ...headOf(tree),
      })),
      unfinished: grown.filter(({ added }) => added === share).map(({ projectId }) => projectId),
      damaged: projectIds.filter((id) => !trees.some(({ projectId }) => projectId === id)),
    };
  }

  /** Only a tree that we signed is carried on, so a changed head never gets a fresh signature. */
  private async load(projectIds: string[]): Promise<Growing[]> {
    const rows = await this.database.query<(HeadRow | { size: null }) & { id: string; block_end: number }>(
      `select id, head.*, coalesce((select max(last_position) from audit_blocks where project_id = id), 0) as block_end
       from unnest($1::uuid[]) id left join audit_heads head on project_id = id`,
      [projectIds],
    );
    return rows.flatMap((row) => {
      const start = { projectId: row.id, added: 0 };
      if (row.size === null)
        return { ...start, tree: new MerkleTree(), position: 0, blockEnd: 0, checkpoint: '' };
      const tree = restore(row);
      if (!tree || !this.notary.signed(row.id, headOf(tree), row.checkpoint)) return [];
      return { ...start, tree, position: row.position, blockEnd: row.block_end, checkpoint: row.checkpoint };
    });
  }

  /** It waits for no fsync: the events are durable already, and a lost commit is simply worked out again. */
  private async save(heads: HeadRow[], nodes: object[], blocks: object[]): Promise<void> {
    await this.database.query(
      `with nodes as (
         insert into audit_nodes select * from json_populate_recordset(null::audit_nodes, $2) on conflict do nothing
       ), blocks as (
         insert into audit_blocks
         select block.project_id, index, after_position, last_position, summary.*
         from json_populate_recordset(null::audit_blocks, $3) block, lateral (
           select min(earliest), max(latest), coalesce(max(undo_ends), 0), array_agg(type), array_agg(actor), array_agg(n) from (
             select type, lower(actor::text) actor, count(*) n, min(at) earliest, max(at) latest, max(${UNDO_ENDS}) undo_ends
             from events
             where project_id = block.project_id and position > after_position and position <= last_position
             group by 1, 2) kinds) summary
         on conflict do nothing
       ), heads as (
         insert into audit_heads as head select * from json_populate_recordset(null::audit_heads, $1)
         on conflict (project_id) do update
           set (size, position, frontier, checkpoint) = (excluded.size, excluded.position, excluded.frontier, excluded.checkpoint)
           where head.size < excluded.size
       )
       select set_config('synchronous_commit', 'off', true)`,
      [heads, nodes, blocks].map((rows) => JSON.stringify(rows)),
    );
  }
}

function headOf(tree: MerkleTree): TreeHead {
  return { size: tree.size, root: tree.root() };
}

function restore({ size, frontier }: HeadRow): MerkleTree | undefined {
  try {
    return MerkleTree.restore({ size, hashes: Buffer.from(frontier, 'base64') });
  } catch {
    return undefined;
  }
}

function toRow({ projectId, tree, position, checkpoint }: Growing): HeadRow {
  const frontier = Buffer.from(tree.save().hashes).toString('base64');
  return { project_id: projectId, size: tree.size, position, frontier, checkpoint };
}
