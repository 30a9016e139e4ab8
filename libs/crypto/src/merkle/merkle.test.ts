import { createHash } from 'node:crypto';
import fc from 'fast-check';
import {
  consistencyRanges,
  emptyRoot,
  hashRanges,
  inclusionRanges,
  leafHash,
  MerkleTree,
  planFetch,
  verifyConsistency,
  verifyInclusion,
} from './index.js';

const seeded = { seed: 9162, numRuns: 200 };
const hex = (hashes) => hashes.map((hash) => hash.toString('hex'));

function grow(entries) {
  const tree = new MerkleTree();
  const heads = [{ size: 0, root: tree.root() }];
  const nodes = entries.flatMap((entry) => {
    const completed = tree.append(leafHash(entry));
    heads.push({ size: tree.size, root: tree.root() });
    return completed;
  });
  return { heads, nodes };
}

describe("the Certificate Transparency project's test vectors", () => {
  const entries = [
    '',
    '00',
    '10',
    '2021',
    '3031',
    '40414243',
    '5051525354555657',
    '606162636465666768696a6b6c6d6e6f',
  ];
  const { heads, nodes } = grow(entries.map((entry) => Buffer.from(entry, 'hex')));

  test('roots', () => {
    expect(hex(heads.map(({ root }) => root))).toEqual([
      'e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855',
      '6e340b9cffb37a989ca544e6bb780a2c78901d3fb33738768511a30617afa01d',
      'fac54203e7cc696cf0dfcb42c92a1d9dbaf70ad9e621f4bd8d98662f00e3c125',
      'aeb6bcfe274b70a14fb067a5e5578264db0fa9b51af5e0ba159158f329e06e77',
      'd37ee418976dd95753c1c73862b9398fa2a2cf9b4ff0fdfe8b30cd95209614b7',
      '4e3bbb1f7b478dcfe71fb631631519a3bca12c9aefca1612bfce4c13a86264d4',
      '76e67dadbcdf1e10e1b74ddc608abd2f98dfb16fbce75277b5232a127f2087ef',
      'ddb89be403809e325750d3d263cd78929c2942b7942a34b77e122c9594a74c8c',
      '5dc9da79a70659a9ad559cb701ded9a2ab9d823aad2f4960cfe370eff4604328',
    ]);
  });

  test('proofs', () => {
    expect(hex(hashRanges(inclusionRanges(5, 8), nodes))).toEqual([
      'bc1a0643b12e4d2d7c77918f44e0f4f79a838b6cf9ec5b5c283e1f4d88599e6b',
      'ca854ea128ed050b41b35ffc1b87b8eb2bde461e9e3b5596ece6b9d5975a0ae0',
      'd37ee418976dd95753c1c73862b9398fa2a2cf9b4ff0fdfe8b30cd95209614b7',
    ]);
    expect(hex(hashRanges(consistencyRanges(6, 8), nodes))).toEqual([
      '0ebc5d3437fbe2db158b9f126a1d118e308181031d0a949f8dededebc558ef6a',
      'ca854ea128ed050b41b35ffc1b87b8eb2bde461e9e3b5596ece6b9d5975a0ae0',
      'd37ee418976dd95753c1c73862b9398fa2a2cf9b4ff0fdfe8b30cd95209614b7',
    ]);
  });
});

test("proofs have the shapes of the RFC's seven-leaf example", () => {
  const shape = (ranges) => ranges.map(({ start, end }) => `${start}-${end}`).join(' ');
  expect([0, 3, 4, 6].map((index) => shape(inclusionRanges(index, 7)))).toEqual([
    '1-2 2-4 4-7',
    '2-3 0-2 4-7',
    '5-6 6-7 0-4',
    '4-6 0-4',
  ]);
  expect([3, 4, 6].map((size) => shape(consistencyRanges(size, 7)))).toEqual([
    '2-3 3-4 0-2 4-7',
    '4-7',
    '4-6 6-7 0-4',
  ]);
});

const entries = Array.from({ length: 300 }, (_, at) => `événement ${at}`);
const { heads, nodes } = grow(entries);
const leaves = nodes.filter(({ level }) => level === 0);
const twoSizes = fc.tuple(fc.nat(299), fc.nat(299)).map(([a, b]) => [Math.min(a, b), Math.max(a, b) + 1]);

test('roots equal the recursive definition', () => {
  const digest = (prefix, ...parts) =>
    createHash('sha256')
      .update(Buffer.concat([Buffer.of(prefix), ...parts]))
      .digest();
  const rootOf = (list) => {
    if (list.length === 1) return digest(0, Buffer.from(list[0]));
    const split = 2 ** Math.ceil(Math.log2(list.length) - 1);
    return digest(1, rootOf(list.slice(0, split)), rootOf(list.slice(split)));
  };
  for (let size = 1; size <= 300; size += 7) expect(heads[size].root).toEqual(rootOf(entries.slice(0, size)));
});

test('a restored frontier carries on to the same root', () => {
  fc.assert(
    fc.property(twoSizes, ([saveAt, size]) => {
      const first = new MerkleTree();
      for (const { hash } of leaves.slice(0, saveAt)) first.append(hash);
      const second = MerkleTree.restore(first.save());
      for (const { hash } of leaves.slice(saveAt, size)) second.append(hash);
      expect({ size: second.size, root: second.root() }).toEqual(heads[size]);
    }),
    seeded,
  );
  expect(() => MerkleTree.restore({ size: 3, hashes: Buffer.alloc(32) })).toThrow('64 bytes, not 32');
});

test('a store of the upper levels proves everything from a few fetched leaves', () => {
  fc.assert(
    fc.property(twoSizes, fc.nat(6), ([before, size], storedLevel) => {
      const prove = (ranges) => {
        const plan = planFetch(ranges, storedLevel);
        const stored = nodes.filter(({ level }) => level >= storedLevel);
        const fetched = plan.leaves.flatMap(({ start, end }) => leaves.slice(start, end));
        expect(fetched.length).toBeLessThan(2 * 2 ** storedLevel);
        expect(plan.leaves.length).toBeLessThanOrEqual(3);
        const found = plan.nodes.map(({ level, index }) =>
          stored.find((node) => node.level === level && node.index === index),
        );
        return hashRanges(ranges, [...found, ...fetched]);
      };
      const [older, tree] = [heads[before], heads[size]];
      const proof = prove(inclusionRanges(before, size));
      expect(verifyInclusion({ index: before, leafHash: leaves[before].hash, tree, proof })).toBe(true);
      expect(verifyConsistency({ older, newer: tree, proof: prove(consistencyRanges(before, size)) })).toBe(
        true,
      );
    }),
    seeded,
  );
});

test('no damaged proof, other leaf or rewritten history verifies', () => {
  const other = leafHash('other');
  const damaged = (proof) => [
    [...proof, other],
    ...proof.flatMap((hash, at) => [
      proof.with(at, other),
      proof.with(at, hash.subarray(1)),
      proof.toSpliced(at, 1),
    ]),
  ];
  fc.assert(
    fc.property(twoSizes, ([before, size]) => {
      const [older, tree] = [heads[before], heads[size]];
      const included = {
        index: before,
        leafHash: leaves[before].hash,
        tree,
        proof: hashRanges(inclusionRanges(before, size), nodes),
      };
      const extended = { older, newer: tree, proof: hashRanges(consistencyRanges(before, size), nodes) };
      const inclusionChanges = [
        ...damaged(included.proof).map((proof) => ({ proof })),
        ...[before - 1, before + 1, before + 0.5, NaN].map((index) => ({ index })),
        { leafHash: other },
        { tree: { size, root: other } },
      ];
      const consistencyChanges = [
        ...damaged(extended.proof).map((proof) => ({ proof })),
        { older: { size: before, root: other } },
        { older: tree, newer: older },
        // Every tree extends the empty one.
        ...(before > 0 ? [{ newer: { size, root: other } }] : []),
      ];
      expect(inclusionChanges.filter((change) => verifyInclusion({ ...included, ...change }))).toEqual([]);
      expect(consistencyChanges.filter((change) => verifyConsistency({ ...extended, ...change }))).toEqual(
        [],
      );
    }),
    seeded,
  );
});

test('trees of one size are consistent only when their roots are equal', () => {
  for (const size of [0, 1, 6]) {
    expect(verifyConsistency({ older: heads[size], newer: heads[size], proof: [] })).toBe(true);
    expect(verifyConsistency({ older: heads[size], newer: { size, root: heads[9].root }, proof: [] })).toBe(
      false,
    );
  }
});

test('sizes past 32 bits work', () => {
  const size = 2 ** 40 - 1;
  const tree = MerkleTree.restore({
    size,
    hashes: Buffer.concat(leaves.slice(0, 40).map(({ hash }) => hash)),
  });
  expect(tree.append(emptyRoot()).at(-1)).toEqual({ level: 40, index: 0, hash: tree.root() });
  const proof = leaves
    .slice(0, 40)
    .map(({ hash }) => hash)
    .reverse();
  expect(
    verifyInclusion({
      index: size,
      leafHash: emptyRoot(),
      tree: { size: tree.size, root: tree.root() },
      proof,
    }),
  ).toBe(true);
});
