import { assertHash, HASH_BYTES, joinSubtrees, nodeHash } from './hashing.js';
import { isCount, type MerkleNode, subtreesOf } from './subtrees.js';

/** All that a tree needs to carry on: the hashes of its complete subtrees, largest first, end to end. */
export interface Frontier {
  size: number;
  hashes: Uint8Array;
}

/** An append-only RFC 9162 tree that holds one hash for each set bit of its size. */
export class MerkleTree {
  #size = 0;
  #peaks: Buffer[] = [];

  static restore({ size, hashes }: Frontier): MerkleTree {
    if (!isCount(size)) throw new RangeError(`${size} is not the size of a tree.`);
    const peaks = subtreesOf({ start: 0, end: size });
    if (hashes.length !== peaks.length * HASH_BYTES) {
      throw new RangeError(
        `A frontier of ${size} leaves has ${peaks.length * HASH_BYTES} bytes, not ${hashes.length}.`,
      );
    }
    const tree = new MerkleTree();
    tree.#size = size;
    tree.#peaks = peaks.map((_, at) => Buffer.from(hashes.subarray(at * HASH_BYTES, (at + 1) * HASH_BYTES)));
    return tree;
  }

  get size(): number {
    return this.#size;
  }

  /** Adds a leaf by its `leafHash`. Returns the subtrees that it completes, from the leaf itself upwards. */
  append(leaf: Buffer): MerkleNode[] {
    assertHash(leaf);
    let node: MerkleNode = { level: 0, index: this.#size++, hash: leaf };
    const completed = [node];
    // An odd index is a right child, so the last peak is its sibling.
    while (node.index % 2 === 1) {
      const hash = nodeHash(this.#peaks.pop() as Buffer, node.hash);
      node = { level: node.level + 1, index: (node.index - 1) / 2, hash };
      completed.push(node);
    }
    this.#peaks.push(node.hash);
    return completed;
  }

  root(): Buffer {
    return joinSubtrees(this.#peaks);
  }

  save(): Frontier {
    return { size: this.#size, hashes: Buffer.concat(this.#peaks) };
  }
}
