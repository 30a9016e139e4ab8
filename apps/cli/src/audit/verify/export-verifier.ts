import { createHash } from 'node:crypto';
import { EXPORT_FORMAT, exportLine } from '@countersign/contracts';
import type { ExportHeader, SaltedContent } from '@countersign/contracts';
import { leafHash, MerkleTree, verifyExportSeal } from '@countersign/crypto';
import type { Checkpoint } from '@countersign/crypto';
import { linesOf } from '../lines.js';
import { checkContent } from './content.js';
import { acceptCheckpoint, acceptKey, within } from './trust.js';
import type { Trust } from './trust.js';

export interface Verified {
  header: ExportHeader;
  publicKey: Buffer;
  checkpoint: Checkpoint;
  contents: number;
  withheld: number;
}

/** Hears of each line as it is read. Nothing that it hears is proven until the whole file has verified. */
export interface ExportListener {
  event?(leaf: string, header: ExportHeader): void;
  content?(content: SaltedContent): void;
  progress?(events: number): void;
}

const EVENT_START =
  /^\{"kind":"event","index":(0|[1-9]\d*),"hash":"([^"]{44})","contents":(0|[1-9]\d*),"event":/;
const EVENT_START_BYTES = 140;
const CLOSING_BRACE = 0x7d;
const NEWLINE = Buffer.from('\n');
const BOM = Buffer.from('\ufeff');

type Line =
  | ({ kind: 'header' } & ExportHeader)
  | ({ kind: 'content' } & SaltedContent)
  | { kind: 'withheld'; index: number; hash: string; until: string }
  | { kind: 'checkpoint'; checkpoint: string; seal?: string };

/** Throws at the first fault, and names its line. It holds one line and one hash for each level of the tree. */
export async function verifyExport(
  chunks: AsyncIterable<Buffer> | Iterable<Buffer>,
  trust: Trust,
  listener: ExportListener = {},
): Promise<Verified> {
  const verifier = new ExportVerifier(trust, listener);
  for await (const lines of linesOf(chunks)) verifier.read(lines);
  return verifier.finish();
}

class ExportVerifier {
  private readonly tree = new MerkleTree();
  private readonly digest = createHash('sha256');
  private readonly counts = { contents: 0, withheld: 0 };
  private opening: Pick<Verified, 'header' | 'publicKey'> | undefined;
  private closing: Checkpoint | undefined;
  /** Those that the tree has yet to reach, largest first. */
  private earlier: (Checkpoint & { file: string })[] = [];
  private lineNumber = 0;
  /** Where the last checkpoint that matched left off. */
  private proven = { size: 0, line: 1 };
  private lastLeaf: Buffer = Buffer.alloc(0);
  private contentsDue = 0;

  constructor(
    private readonly trust: Trust,
    private readonly listener: ExportListener,
  ) {}

  read(lines: Buffer[]): void {
    try {
      for (const line of lines) {
        const marked = this.lineNumber++ === 0 && BOM.equals(line.subarray(0, BOM.length));
        this.readLine(marked ? line.subarray(BOM.length) : line);
      }
    } catch (cause) {
      throw new Error(`line ${this.lineNumber}: ${(cause as Error).message}`, { cause });
    }
    this.listener.progress?.(this.tree.size);
  }

  finish(): Verified {
    if (!this.opening) throw new Error('It is empty.');
    if (!this.closing) {
      throw new Error(
        `It is cut off after line ${this.lineNumber}: it has ${this.tree.size} events and no final checkpoint.`,
      );
    }
    const [unreached] = this.earlier;
    if (unreached) {
      throw new Error(
        `It has ${this.tree.size} events, but ${unreached.file} covers ${unreached.size}. ` +
          'Either this export is older than that checkpoint, or the log has lost events.',
      );
    }
    return { ...this.opening, ...this.counts, checkpoint: this.closing };
  }

  private readLine(bytes: Buffer): void {
    if (bytes.length === 0) return;
    if (this.closing) throw new Error('This line was added after the final checkpoint.');
    const start = this.opening && EVENT_START.exec(bytes.toString('latin1', 0, EVENT_START_BYTES));
    if (start) this.readEvent(bytes, start);
    else if (this.opening) this.readOther(parse(bytes), this.opening);
    else this.readHeader(bytes);
    if (!this.closing) this.digest.update(bytes).update(NEWLINE);
  }

  private readHeader(bytes: Buffer): void {
    if (bytes.includes(0))
      throw new Error('It is not UTF-8 text. Download it again with curl -o, or decompress it.');
    if (!bytes.includes('"header"'))
      throw new Error('This is not the header that an audit export starts with.');
    const header = parse(bytes) as ExportHeader;
    if (header.format !== EXPORT_FORMAT)
      throw new Error(`Its format is not ${EXPORT_FORMAT}, the one that this release reads.`);
    const publicKey = acceptKey(header.public_key, this.trust);
    this.opening = { header, publicKey };
    this.earlier = this.trust.earlier
      .map(({ file, note }) => ({
        file,
        ...within(file, () => acceptCheckpoint(note, publicKey, header.project_id)),
      }))
      .sort((left, right) => right.size - left.size);
  }

  private readEvent(bytes: Buffer, [start, index, hash, contents]: RegExpExecArray): void {
    const leaf = bytes.subarray(start.length, -1);
    const actual = leafHash(leaf);
    this.expectIndex(Number(index));
    if (bytes[bytes.length - 1] !== CLOSING_BRACE || actual.toString('base64') !== hash)
      throw new Error(`Event ${index} was changed or cut short: it does not have the hash beside it.`);
    this.append(actual);
    this.lastLeaf = leaf;
    this.contentsDue = Number(contents);
    this.listener.event?.(leaf.toString(), this.opening?.header as ExportHeader);
  }

  private readOther(line: Line, { header, publicKey }: Pick<Verified, 'header' | 'publicKey'>): void {
    switch (line.kind) {
      case 'header':
        throw new Error('An export has only one header.');
      case 'withheld':
        this.expectIndex(line.index);
        this.counts.withheld++;
        return this.append(Buffer.from(line.hash, 'base64'));
      case 'content':
        if (this.contentsDue-- === 0 || !this.lastLeaf.includes(`"${line.ref}"`))
          throw new Error('This content was added or moved: the event before it does not have it.');
        checkContent(line);
        this.counts.contents++;
        return this.listener.content?.(line);
      case 'checkpoint': {
        const checkpoint = acceptCheckpoint(line.checkpoint, publicKey, header.project_id);
        this.expectNoContent();
        this.compare(checkpoint);
        if (line.seal === undefined) return;
        if (!verifyExportSeal(this.digest.update(line.checkpoint).digest(), line.seal, publicKey)) {
          throw new Error(
            'The events are intact, but the seal is broken: content was dropped or added, an event was hidden, or the header or a checkpoint line was changed.',
          );
        }
        this.closing = checkpoint;
      }
    }
  }

  private expectIndex(index: number): void {
    this.expectNoContent();
    if (index !== this.tree.size)
      throw new Error(
        `Event ${this.tree.size} should be here, but this is event ${index}: events were removed, added or reordered.`,
      );
  }

  private expectNoContent(): void {
    if (this.contentsDue > 0) throw new Error(`Content of event ${this.tree.size - 1} was removed here.`);
  }

  private append(leaf: Buffer): void {
    this.tree.append(leaf);
    for (let due; (due = this.earlier.at(-1)) && due.size <= this.tree.size; this.earlier.pop()) {
      if (this.tree.root().equals(due.root)) continue;
      throw new Error(
        `History was rewritten: events 0 to ${due.size - 1} are not those that ${due.file} was signed for.`,
      );
    }
  }

  private compare({ size, root }: Checkpoint): void {
    if (size !== this.tree.size || !this.tree.root().equals(root)) {
      const fault =
        size === this.tree.size
          ? 'was changed or moved'
          : size > this.tree.size
            ? 'was removed'
            : 'was added';
      throw new Error(
        `The events do not match this checkpoint. One from event ${this.proven.size} on ${fault}, between line ${this.proven.line + 1} and here.`,
      );
    }
    this.proven = { size, line: this.lineNumber };
  }
}

/** Only the exact bytes that the server writes pass, so no other parser can read a line in another way. */
function parse(bytes: Buffer): Line {
  let line: Line | undefined;
  try {
    line = JSON.parse(bytes.toString()) as Line;
    if (bytes.equals(Buffer.from(written(line)))) return line;
  } catch {
    throw new Error('This line was changed or cut short: it is not a line of an export.');
  }
  throw new Error('This line was changed or reformatted: it is not as the server writes it.');
}

function written(line: Line): string {
  const text = (value: string): string => `${value}`;
  switch (line.kind) {
    case 'header':
      return exportLine.header({
        ...line,
        project_id: text(line.project_id),
        public_key: text(line.public_key),
      });
    case 'content':
      return exportLine.content({
        ref: text(line.ref) as SaltedContent['ref'],
        salt: text(line.salt),
        text: text(line.text),
      });
    case 'withheld':
      return exportLine.withheld(line.index, text(line.hash), line.until);
    case 'checkpoint':
      return exportLine.checkpoint(
        text(line.checkpoint),
        line.seal === undefined ? undefined : text(line.seal),
      );
    default:
      return '';
  }
}
