import { Settings } from '@countersign/runtime';
import { Controller, Get, Header, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Operation } from '../http/operation.js';
import { Routes } from '../http/routes.js';

/** Both answers are built on first use, to keep start-up quick. */
@Controller('api/v1')
export class OpenApiController {
  private built?: Promise<Record<'json' | 'html', Buffer>>;

  constructor(
    private readonly routes: Routes,
    private readonly settings: Settings,
  ) {}

  @Get('openapi.json')
  @Operation('public', 'This API, as an OpenAPI 3.1 document')
  async document(@Res() reply: FastifyReply): Promise<void> {
    const { json } = await (this.built ??= this.build());
    reply.type('application/json; charset=utf-8').send(json);
  }

  @Get('docs')
  @Header('content-security-policy', "default-src 'none'; style-src 'unsafe-inline'; img-src data:")
  @Operation('public', 'This API, as a page')
  async page(@Res() reply: FastifyReply): Promise<void> {
    const { html } = await (this.built ??= this.build());
    reply.type('text/html; charset=utf-8').send(html);
  }

  private async build(): Promise<Record<'json' | 'html', Buffer>> {
    const [{ documentOf }, { docsPage }] = await Promise.all([
      import('./document.js'),
      import('./docs-page.js'),
    ]);
    const document = documentOf(this.routes.all.values(), this.settings.publicUrl);
    return { json: Buffer.from(JSON.stringify(document)), html: Buffer.from(docsPage(document)) };
  }
}
