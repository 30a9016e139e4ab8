// Sizes go up to 2^53, past the 32 bits of JavaScript's bit operators, so this folder uses arithmetic.
import { joinSubtrees, nodeHash } from './hashing.js';

/** Leaves `start` to `end - 1`, counted from 0. */
export interface LeafRange {
  start: number;
  end: number;
}

/** The 2^level leaves from `index * 2^level`. Level 0 is a leaf. Once complete, its hash never changes. */
export interface Subtree {
  level: number;
  index: number;
}

export interface MerkleNode extends Subtree {
  hash: Buffer;
}

export interface FetchPlan {
  nodes: Subtree[];
  leaves: LeafRange[];
}

export function isCount(value: number): boolean {
  return Number.isSafeInteger(value) && value >= 0;
}

/** The level of the largest complete subtree with at most `leaves` leaves. */
export function levelWithin(leaves: number): number {
  return leaves.toString(2).length - 1;
}

/** The complete subtrees, largest first, that make up a whole tree or one range of a proof. */
export function subtreesOf({ start, end }: LeafRange): Subtree[] {
  const subtrees: Subtree[] = [];
  for (let next = start; next < end;) {
    const level = levelWithin(end - next);
    const index = next / 2 ** level;
    if (!isCount(index)) throw new RangeError(`Leaves ${start} to ${end} are not a node of any tree.`);
    subtrees.push({ level, index });
    next += 2 ** level;
  }
  return subtrees;
}

/**
 * What `hashRanges` needs from a store that keeps nodes from `storedLevel` up: those nodes, and the leaves
 * under smaller subtrees. For one proof that is fewer than 2 * 2^storedLevel leaves, in at most three runs.
 */
export function planFetch(ranges: readonly LeafRange[], storedLevel: number): FetchPlan {
  const plan: FetchPlan = { nodes: [], leaves: [] };
  for (const { level, index } of ranges.toSorted((a, b) => a.start - b.start).flatMap(subtreesOf)) {
    const [start, end] = [index * 2 ** level, (index + 1) * 2 ** level];
    const last = plan.leaves.at(-1);
    if (level >= storedLevel) plan.nodes.push({ level, index });
    else if (last?.end === start) last.end = end;
    else plan.leaves.push({ start, end });
  }
  return plan;
}

/**
 * The hash of each range: given a proof's ranges, the proof; given `{ start: 0, end: size }`, the root.
 * `known` holds what was fetched, with leaf hashes as nodes of level 0.
 */
export function hashRanges(ranges: readonly LeafRange[], known: readonly MerkleNode[]): Buffer[] {
  const hashes = new Map(known.map(({ level, index, hash }) => [`${level}/${index}`, hash]));
  const hashOf = (level: number, index: number): Buffer => {
    const hash = hashes.get(`${level}/${index}`);
    if (hash) return hash;
    if (level === 0) throw new RangeError(`The proof needs leaf ${index}, or a node above it.`);
    return nodeHash(hashOf(level - 1, 2 * index), hashOf(level - 1, 2 * index + 1));
  };
  return ranges.map((range) =>
    joinSubtrees(subtreesOf(range).map(({ level, index }) => hashOf(level, index))),
  );
}
