// Usage: node verify-export.js FILE [FINGERPRINT]
// Checks an audit export by docs/export-format.md alone: it shares no code with Countersign.
import assert from 'node:assert';
import { createHash, verify } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';

const [file, trusted] = process.argv.slice(2);
const sha256 = (...parts) =>
  createHash('sha256')
    .update(Buffer.concat(parts.map((part) => Buffer.from(part))))
    .digest();
const base64 = (text) => Buffer.from(text, 'base64');

/** The roots of the tree's complete subtrees, largest first. */
const subtrees = [];
const everything = createHash('sha256');
let [size, contentsDue, lineNumber, sealed] = [0, 0, 0, false];
let header, fingerprint, leaf;

function addLeaf(index, hash) {
  assert(index === size, `expected event ${size}`);
  for (let below = size++; below % 2 === 1; below = (below - 1) / 2) hash = sha256([1], subtrees.pop(), hash);
  subtrees.push(hash);
}

function isSigned(text, signature) {
  const key = { kty: 'OKP', crv: 'Ed25519', x: base64(header.public_key).toString('base64url') };
  return verify(null, Buffer.from(text), { key, format: 'jwk' }, signature);
}

const CHECKS = {
  header(line) {
    assert(line.format === 'countersign-audit/1', 'unknown format');
    header = line;
    fingerprint = `sha256:${sha256(base64(line.public_key)).toString('hex')}`;
    assert(!trusted || trusted === fingerprint, `signed by another key, ${fingerprint}`);
  },
  event(line, bytes) {
    leaf = bytes.subarray(bytes.indexOf('"event":') + '"event":'.length, -1);
    assert(sha256([0], leaf).equals(base64(line.hash)), 'the event does not have its hash');
    addLeaf(line.index, base64(line.hash));
    contentsDue = line.contents;
  },
  withheld: (line) => addLeaf(line.index, base64(line.hash)),
  content({ ref, salt, text }) {
    assert(leaf.includes(`"${ref}"`), 'the event does not name this content');
    assert(
      salt.length === 36 && sha256(salt, text).toString('base64url') === ref.slice(37),
      'the content was changed',
    );
    contentsDue--;
  },
  checkpoint({ checkpoint, seal }) {
    const [origin, count, root, time, , signatureLine] = checkpoint.split('\n');
    const signature = base64(signatureLine.split(' ')[2]).subarray(4);
    assert(isSigned(`${origin}\n${count}\n${root}\n${time}\n`, signature), 'bad checkpoint signature');
    assert(origin === `countersign/${header.project_id}`, 'the checkpoint is of another log');
    const computed = subtrees.reduceRight((right, left) => sha256([1], left, right));
    assert(count === `${size}` && computed.equals(base64(root)), 'the events do not match the checkpoint');
    if (seal === undefined) return;
    assert(
      isSigned(`countersign export ${everything.update(checkpoint).digest('hex')}`, base64(seal)),
      'bad seal',
    );
    sealed = true;
  },
};

try {
  // Latin-1 keeps each byte as it is.
  for await (const text of createInterface({
    input: createReadStream(file, 'latin1'),
    crlfDelay: Infinity,
  })) {
    const bytes = Buffer.from(lineNumber++ === 0 ? text.replace(/^\xef\xbb\xbf/, '') : text, 'latin1');
    if (bytes.length === 0) continue;
    const line = JSON.parse(bytes.toString());
    assert(!sealed && Object.hasOwn(CHECKS, line.kind), 'unexpected line');
    assert((line.kind === 'header') === !header, 'the header must come first, and once');
    assert((line.kind === 'content') === contentsDue > 0, 'content was added or removed');
    CHECKS[line.kind](line, bytes);
    if (!sealed) everything.update(bytes).update('\n');
  }
  assert(sealed, 'the file is cut off');
  console.log(`Verified ${size} events, signed by ${fingerprint}.`);
} catch (error) {
  console.error(`${file}, line ${lineNumber}: ${error.message}`);
  process.exitCode = 1;
}
