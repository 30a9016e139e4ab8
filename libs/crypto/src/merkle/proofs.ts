// The proofs of RFC 9162, sections 2.1.3 and 2.1.4. A proof's shape depends on sizes alone, so it is first
// a list of leaf ranges: `planFetch` says what to load for them, and `hashRanges` makes the proof.
import { emptyRoot, isHash, nodeHash } from './hashing.js';
import { isCount, type LeafRange, levelWithin } from './subtrees.js';

export interface TreeHead {
  size: number;
  root: Buffer;
}

export interface InclusionClaim {
  /** Counted from 0. */
  index: number;
  leafHash: Buffer;
  tree: TreeHead;
  proof: readonly Buffer[];
}

export interface ConsistencyClaim {
  older: TreeHead;
  newer: TreeHead;
  proof: readonly Buffer[];
}

/** The ranges whose hashes prove leaf `index` in a tree of `size` leaves, in the proof's order. */
export function inclusionRanges(index: number, size: number): LeafRange[] {
  if (!inOrder(index, size - 1)) throw new RangeError(`A tree of ${size} leaves has no leaf ${index}.`);
  return descend(index, size, ({ start, end }) => end - start === 1).siblings;
}

/** The ranges whose hashes prove that a tree of `newSize` leaves extends its first `oldSize`. */
export function consistencyRanges(oldSize: number, newSize: number): LeafRange[] {
  if (!inOrder(oldSize, newSize))
    throw new RangeError(`A tree cannot grow from ${oldSize} to ${newSize} leaves.`);
  if (oldSize === 0) return [];
  const { reached, siblings } = descend(oldSize - 1, newSize, ({ end }) => end === oldSize);
  // A node that starts at 0 is the older root, which the verifier already has.
  return reached.start === 0 ? siblings : [reached, ...siblings];
}

/** False for any claim that does not hold, malformed ones included. */
export function verifyInclusion({ index, leafHash, tree, proof }: InclusionClaim): boolean {
  if (!inOrder(index, tree.size - 1) || !isHash(leafHash)) return false;
  const path = pair(inclusionRanges(index, tree.size), proof);
  return path !== undefined && climb(leafHash, index, path).equals(tree.root);
}

/** False for any claim that does not hold, malformed ones included. */
export function verifyConsistency({ older, newer, proof }: ConsistencyClaim): boolean {
  if (!inOrder(older.size, newer.size) || !isHash(older.root) || !isHash(newer.root)) return false;
  const path = pair(consistencyRanges(older.size, newer.size), proof);
  if (!path) return false;
  if (older.size === 0)
    return older.root.equals(emptyRoot()) && (newer.size > 0 || newer.root.equals(older.root));

  // Both roots are reached from the last complete subtree of the older tree.
  const shared = (path[0]?.end === older.size ? path.shift()?.hash : undefined) ?? older.root;
  const olderPath = path.filter(({ start }) => start < older.size);
  return (
    climb(shared, older.size - 1, olderPath).equals(older.root) &&
    climb(shared, older.size - 1, path).equals(newer.root)
  );
}

type Sibling = LeafRange & { hash: Buffer };

function inOrder(smaller: number, larger: number): boolean {
  return isCount(smaller) && isCount(larger) && smaller <= larger;
}

/** Walks from the root towards `leaf` until `arrived`. Siblings come back lowest first. */
function descend(
  leaf: number,
  size: number,
  arrived: (node: LeafRange) => boolean,
): { reached: LeafRange; siblings: LeafRange[] } {
  const siblings: LeafRange[] = [];
  let node: LeafRange = { start: 0, end: size };
  while (!arrived(node)) {
    const split = node.start + 2 ** levelWithin(node.end - node.start - 1);
    const left = { start: node.start, end: split };
    const right = { start: split, end: node.end };
    siblings.unshift(leaf < split ? right : left);
    node = leaf < split ? left : right;
  }
  return { reached: node, siblings };
}

function pair(ranges: LeafRange[], proof: readonly Buffer[]): Sibling[] | undefined {
  if (proof.length !== ranges.length || !proof.every(isHash)) return undefined;
  return ranges.map((range, at) => ({ ...range, hash: proof[at] as Buffer }));
}

function climb(from: Buffer, leaf: number, path: Sibling[]): Buffer {
  return path.reduce(
    (node, { start, hash }) => (start > leaf ? nodeHash(node, hash) : nodeHash(hash, node)),
    from,
  );
}
