import { Readable } from 'node:stream';
import { AuditFilter, ExportQuery, isoTime } from '@countersign/contracts';
import { Background, EventStore } from '@countersign/event-store';
import { Controller, Get, StreamableFile } from '@nestjs/common';
import type { Caller } from '../../access/caller.js';
import { Filter, Operation, Who } from '../../http/operation.js';
import { AuditSearch } from '../search/audit-search.js';
import { Trees } from '../tree/trees.js';
import { csvFile } from './csv.js';
import { recordExport } from './export-record.js';
import { Exporter } from './exporter.js';

@Controller('api/v1/audit')
export class ExportController {
  constructor(
    private readonly store: EventStore,
    private readonly trees: Trees,
    private readonly exporter: Exporter,
    private readonly search: AuditSearch,
    private readonly background: Background,
  ) {}

  @Get('export')
  @Operation('audit:read', 'Download the project’s log as JSON Lines, for `countersign audit verify`')
  async jsonLines(
    @Who() caller: Caller,
    @Filter(ExportQuery) { content }: ExportQuery,
  ): Promise<StreamableFile> {
    await recordExport(this.store, caller, { format: 'jsonl', content });
    const head = await this.trees.current(caller.projectId);
    return this.download(this.exporter.file(head, content), 'application/x-ndjson', 'jsonl');
  }

  @Get('events.csv')
  @Operation('audit:read', 'Download the matching audit events for a spreadsheet')
  async csv(@Who() caller: Caller, @Filter(AuditFilter) filter: AuditFilter): Promise<StreamableFile> {
    await recordExport(this.store, caller, { format: 'csv', content: false });
    const scope = { projectId: caller.projectId, withholdAt: this.store.clock.now() };
    return this.download(csvFile(this.search.all(scope, filter)), 'text/csv; charset=utf-8', 'csv');
  }

  private download(pieces: AsyncIterable<string | Buffer>, type: string, extension: string): StreamableFile {
    const day = isoTime(this.store.clock.now()).slice(0, 10);
    const stream = Readable.from(pieces, { objectMode: false });
    // The status has been sent by then, so the client sees only a broken connection.
    stream.on('error', (error) => this.background.log.warn({ err: error }, 'an export was cut off'));
    return new StreamableFile(stream, {
      type,
      disposition: `attachment; filename="countersign-audit-${day}.${extension}"`,
    });
  }
}
