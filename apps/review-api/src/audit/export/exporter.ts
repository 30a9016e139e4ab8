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
import { isWhole, readContents } from './contents.js';
import type { StoredContent } from './contents.js';

const PAGE = 1024;
/** A careful forgery is located to within this many events. A multiple of the page. */
const CHECKPOINT_EVERY = 8 * PAGE;
/** Larger content is fetched when its turn comes, so that a page of it is never in memory at once. */
const SMALL_CONTENT_BYTES = 8192;
const CHUNK_CHARACTERS = 2 ** 16;
const NO_CONTENTS: StoredContent[] = [];

type Entry = LeafRow & { contents?: StoredContent[] };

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
    for await (const page of this.pages(head, content)) {
      if (index > 0 && index % CHECKPOINT_EVERY === 0) text += await this.checkpointLine(head, index);
      for (const { leaf, undo_ends, contents = NO_CONTENTS } of page) {
        const hash = leafHash(leaf).toString('base64');
        if (undo_ends !== null) {
          text += `${exportLine.withheld(index++, hash, isoTime(undo_ends))}\n`;
          continue;
        }
        const whole = contents.every(isWhole) ? contents : await this.inFull(projectId, contents);
        text += `${exportLine.event(index++, hash, whole.length, leaf)}\n`;
        for (const salted of whole) text += `${exportLine.content(salted)}\n`;
        if (text.length < CHUNK_CHARACTERS) continue;
        yield text;
        text = '';
      }
    }
    yield text;
  }

  /** The database reads each page while the one before it is being written. */
  private async *pages(head: SignedHead, content: boolean): AsyncGenerator<Entry[]> {
    for (let reading: Promise<Entry[]> | undefined = this.page(head, content, 0); reading;) {
      const page: Entry[] = await reading;
      const last = page[PAGE - 1];
      reading = last && this.page(head, content, last.position);
      // It fails where it is awaited, which never happens if the client has gone.
      reading?.catch(() => undefined);
      if (page.length > 0) yield page;
    }
  }

  /** Content goes with the first event of each page that names it. Only a withheld answer keeps its `undo_ends`. */
  private async page(
    { projectId, position: end }: SignedHead,
    content: boolean,
    after: number,
  ): Promise<Entry[]> {
    const { database, clock } = this.store;
    const page: Entry[] = (await readLeaves(database, projectId, after, PAGE)).filter(
      ({ position }) => position <= end,
    );
    const namedBy = new Map<ContentRef, Entry>();
    const now = clock.now();
    for (const entry of page.filter(({ undo_ends }) => (undo_ends ?? 0) <= now)) {
      entry.undo_ends = null;
      if (content)
        for (const ref of contentRefsIn(entry.leaf)) if (!namedBy.has(ref)) namedBy.set(ref, entry);
    }
    if (namedBy.size === 0) return page;
    for (const stored of await readContents(database, projectId, [...namedBy.keys()], SMALL_CONTENT_BYTES))
      ((namedBy.get(stored.ref) as Entry).contents ??= []).push(stored);
    return page;
  }

  private async inFull(projectId: string, contents: StoredContent[]): Promise<SaltedContent[]> {
    return (
      await readContents(
        this.store.database,
        projectId,
        contents.map(({ ref }) => ref),
      )
    ).filter(isWhole);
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
}
