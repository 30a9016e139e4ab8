import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { exportLine, originOf } from '@countersign/contracts';
import {
  checkpointKey,
  keyFingerprint,
  leafHash,
  MerkleTree,
  sealExport,
  signCheckpoint,
} from '@countersign/crypto';
import fc from 'fast-check';
import { verifyExport } from './export-verifier.js';

// A real server wrote it. It has content and a withheld answer.
const SAMPLE = readFileSync(new URL('../../../../../examples/audit/sample-export.jsonl', import.meta.url));
const LINES = SAMPLE.toString().trimEnd().split('\n');
const HEADER = JSON.parse(LINES[0]);
const NOBODY = { earlier: [] };

const fileOf = (lines) => Buffer.from(`${lines.join('\n')}\n`);
const verify = (bytes, trust = NOBODY) => verifyExport([bytes], trust);
const leafOf = (line) => line.slice(line.indexOf('"event":') + '"event":'.length, -1);
const isEvent = (line) => line.startsWith('{"kind":"event"');

/** As a careful forger would leave them: renumbered, and each with the right hash beside it. */
function mended(lines) {
  let index = 0;
  return lines.map((line) => {
    const { kind, contents, hash, until } = JSON.parse(line);
    if (kind === 'withheld') return exportLine.withheld(index++, hash, until);
    return kind === 'event'
      ? exportLine.event(index++, leafHash(leafOf(line)).toString('base64'), contents, leafOf(line))
      : line;
  });
}

const OTHER_KEY = checkpointKey(Buffer.alloc(32, 7));

/** A whole export of these leaves under another key, with a checkpoint after every four. */
function signedExport(leaves) {
  const tree = new MerkleTree();
  const sign = () =>
    signCheckpoint(
      { origin: originOf(HEADER.project_id), size: tree.size, root: tree.root(), time: 0 },
      OTHER_KEY,
    );
  const lines = [exportLine.header({ ...HEADER, public_key: OTHER_KEY.publicKey.toString('base64') })];
  for (const [index, leaf] of leaves.entries()) {
    if (index > 0 && index % 4 === 0) lines.push(exportLine.checkpoint(sign()));
    tree.append(leafHash(leaf));
    lines.push(exportLine.event(index, leafHash(leaf).toString('base64'), 0, leaf));
  }
  const digest = createHash('sha256').update(fileOf(lines)).update(sign()).digest();
  return [...lines, exportLine.checkpoint(sign(), sealExport(digest, OTHER_KEY))];
}

const LEAVES = LINES.filter(isEvent).map(leafOf);
const below = (length) => fc.noBias(fc.nat(length - 1));
const spliced = (bytes, at, removed, added) =>
  Buffer.concat([bytes.subarray(0, at), Buffer.from(added), bytes.subarray(at + removed)]);

/** Line ends and empty lines are the only things that may differ. */
const meaning = (bytes) =>
  bytes
    .toString('latin1')
    .split(/\r?\n|\r$/)
    .filter(Boolean)
    .join('\n');

function tamperings(lines) {
  const bytes = fileOf(lines);
  const [byte, line] = [below(bytes.length), below(lines.length)];
  const ofLines = fc.oneof(
    line.map((at) => lines.toSpliced(at, 1)),
    fc.tuple(line, line).map(([from, to]) => lines.toSpliced(to, 0, lines[from])),
    fc.tuple(line, line).map(([from, to]) => lines.toSpliced(from, 1).toSpliced(to, 0, lines[from])),
    fc.tuple(line, line).map(([from, to]) => lines.filter((_, at) => at < from || at > to)),
    line.map((at) => lines.with(at, lines[at].replace(/"at":"2\d/, '"at":"19'))),
    line.map((at) =>
      lines.with(
        at,
        exportLine.withheld(JSON.parse(lines[at]).index, JSON.parse(lines[at]).hash ?? '', 'never'),
      ),
    ),
  );
  return fc
    .oneof(
      fc.tuple(byte, below(8)).map(([at, bit]) => spliced(bytes, at, 1, [bytes[at] ^ (1 << bit)])),
      fc.tuple(byte, fc.nat(3), fc.uint8Array({ maxLength: 3 })).map((edit) => spliced(bytes, ...edit)),
      byte.map((length) => bytes.subarray(0, length)),
      ofLines.map(fileOf),
      ofLines.map(mended).map(fileOf),
    )
    .filter((tampered) => meaning(tampered) !== meaning(bytes));
}

describe.each([
  ['a server’s export', LINES],
  ['an export with several checkpoints', signedExport(LEAVES)],
])('%s', (_, lines) => {
  test('verifies however it is split, with CRLF or a byte-order mark', async () => {
    const { checkpoint } = await verify(fileOf(lines));
    const forms = fc.tuple(
      fc.constantFrom('', '\ufeff'),
      fc.constantFrom('\n', '\r\n'),
      fc.boolean(),
      fc.integer({ min: 1, max: 500 }),
    );
    await fc.assert(
      fc.asyncProperty(forms, async ([mark, end, ended, size]) => {
        const bytes = Buffer.from(mark + lines.join(end) + (ended ? end : ''));
        const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, n) =>
          bytes.subarray(n * size, (n + 1) * size),
        );
        expect((await verifyExport(chunks, NOBODY)).checkpoint).toEqual(checkpoint);
      }),
      { seed: 1, numRuns: 30 },
    );
  });

  test('never verifies once it is tampered with, and the error says where', () =>
    fc.assert(
      fc.asyncProperty(tamperings(lines), (tampered) =>
        expect(verify(tampered)).rejects.toThrow(/^line \d+: |^It is (cut off after line|empty)/),
      ),
      { seed: 2, numRuns: 1000 },
    ));
});

test('a careless change is placed on its line, and a careful one between two checkpoints', async () => {
  const lines = signedExport(LEAVES);
  const changed = lines.with(7, lines[7].replace('"version":', '"version":9'));
  await expect(verify(fileOf(changed))).rejects.toThrow('line 8: Event 5 was changed');
  await expect(verify(fileOf(mended(changed)))).rejects.toThrow(
    'line 11: The events do not match this checkpoint. One from event 4 on was changed or moved, between line 7 and here.',
  );
});

test('a history signed anew is caught by the trusted key, or by an earlier checkpoint', async () => {
  const rewritten = fileOf(signedExport(LEAVES.toSpliced(2, 1)));
  const fingerprint = keyFingerprint(Buffer.from(HEADER.public_key, 'base64'));
  await verify(SAMPLE, { fingerprint, earlier: [] });
  await expect(verify(rewritten, { fingerprint, earlier: [] })).rejects.toThrow('not by the trusted key');

  const earlier = [{ file: 'kept', note: JSON.parse(signedExport(LEAVES.slice(0, 3)).at(-1)).checkpoint }];
  await verify(fileOf(signedExport(LEAVES)), { earlier });
  await expect(verify(rewritten, { earlier })).rejects.toThrow('History was rewritten: events 0 to 2');
});
