import { createHash } from 'node:crypto';
import { contentRefsIn, EXPORT_FORMAT, exportLine, isoTime, RefusalError } from '@countersign/contracts';
import type { ContentRef, SaltedContent } from '@countersign/contracts';
import { leafHash } from '@countersign/crypto';
import { EventStore } from '@countersign/event-store';
import { Injectable } from '@nestjs/common';
import { readLeaves } from '../tree/leaves.js';
import type { LeafRow } from '../tree/leaves.js';
import { Notary } from '../tree/notary.js';
import { Prover } from '../tree/prover.js';
import type { SignedHead } from '../tree/trees.js';
import { readContents } from './contents.js';
import type { StoredContent } from './contents.js';

const PAGE = 1024;
/** A careful forgery is located to within this many events. A multiple of the page. */
const CHECKPOINT_EVERY = 8 * PAGE;
/** Larger content is fetched when its turn comes, so that a page of it is never in memory at once. */
const SMALL_CONTENT_BYTES = 8192;
const CHUNK_CHARACTERS = 2 ** 16;

@Injectable()
export class Exporter {
  constructor(
    private readonly store: EventStore,
    private readonly notary: Notary,
    private readonly prover: Prover,
  ) {}

  /** The file, a piece at a time. The root is the sealed one, so rows changed since then fail to verify. */
  async *file(head: SignedHead, content: boolean): AsyncGenerator<Buffer> {
    const digest = createHash('sha256');
    for await (const text of this.body(head, content)) {
      const bytes = Buffer.from(text);
      digest.update(bytes);
      yield bytes;
    }
    const seal = this.notary.seal(digest.update(head.checkpoint).digest());
    yield Buffer.from(`${exportLine.checkpoint(head.checkpoint, seal)}\n`);
  }

  private async *body(head: SignedHead, content: boolean): AsyncGenerator<string> {
    const { projectId } = head;
    const public_key = this.notary.publicKey.toString('base64');
    let text = `${exportLine.header({ format: EXPORT_FORMAT, project_id: projectId, public_key, content })}\n`;
    let index = 0;
    for await (const rows of this.pages(head)) {
      if (index > 0 && index % CHECKPOINT_EVERY === 0) text += await this.checkpointLine(head, index);
      const now = this.store.clock.now();
      const unsent = content ? await this.contentsNamedIn(projectId, rows) : undefined;
      for (const { leaf, undo_ends } of rows) {
        const hash = leafHash(leaf).toString('base64');
        if (undo_ends !== null && undo_ends > now) {
          text += `${exportLine.withheld(index++, hash, isoTime(undo_ends))}\n`;
          continue;
        }
        const contents = unsent ? await this.take(projectId, leaf, unsent) : [];
        text += `${exportLine.event(index++, hash, contents.length, leaf)}\n`;
        for (const salted of contents) text += `${exportLine.content(salted)}\n`;
        if (text.length < CHUNK_CHARACTERS) continue;
        yield text;
        text = '';
      }
    }
    yield text;
  }

  /** The database reads each page while the one before it is being written. */
  private async *pages({ projectId, position: end }: SignedHead): AsyncGenerator<LeafRow[]> {
    const read = (after: number): Promise<LeafRow[]> =>
      readLeaves(this.store.database, projectId, after, PAGE);
    for (let reading: Promise<LeafRow[]> | undefined = read(0); reading;) {
      const rows: LeafRow[] = (await reading).filter(({ position }) => position <= end);
      const last = rows[PAGE - 1];
      reading = last && read(last.position);
      // It fails where it is awaited, which never happens if the client has gone.
      reading?.catch(() => undefined);
      if (rows.length > 0) yield rows;
    }
  }

  /** A damaged log still exports, without this line: the file is the evidence. */
  private async checkpointLine(head: SignedHead, size: number): Promise<string> {
    if (size >= head.size) return '';
    try {
      const { older } = await this.prover.consistency(head, size);
      return `${exportLine.checkpoint(this.notary.sign(head.projectId, older))}\n`;
    } catch (error) {
      if (error instanceof RefusalError) return '';
      throw error;
    }
  }

  private async contentsNamedIn(projectId: string, rows: LeafRow[]): Promise<Map<ContentRef, StoredContent>> {
    const refs = new Set(rows.flatMap(({ leaf }) => contentRefsIn(leaf)));
    const stored = await readContents(this.store.database, projectId, [...refs], SMALL_CONTENT_BYTES);
    return new Map(stored.map((content) => [content.ref, content]));
  }

  /** Content follows the first event of each page that names it. */
  private async take(
    projectId: string,
    leaf: string,
    unsent: Map<ContentRef, StoredContent>,
  ): Promise<SaltedContent[]> {
    const taken: SaltedContent[] = [];
    for (const ref of contentRefsIn(leaf)) {
      let content = unsent.get(ref);
      unsent.delete(ref);
      if (content?.text === null) [content] = await readContents(this.store.database, projectId, [ref]);
      if (content) taken.push(content as SaltedContent);
    }
    return taken;
  }
}
