import { accepted, parseJson, RefusalError, refuse } from '@countersign/contracts';
import { Settings } from '@countersign/runtime';
import { Controller, Delete, Get, Post, Req, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Failures } from '../http/errors.js';
import { Operation } from '../http/operation.js';
import type { GatewayRequest } from '../http/operation.js';
import { Routes } from '../http/routes.js';
import { abortedOnClose } from '../waiting/sse-sink.js';
import { Toolbox } from './toolbox.js';

/** Streamable HTTP with no session, so any replica answers any message. */
@Controller('mcp')
export class McpController {
  private readonly toolbox: Toolbox;

  constructor(
    routes: Routes,
    failures: Failures,
    private readonly settings: Settings,
  ) {
    this.toolbox = new Toolbox(routes, failures);
  }

  @Post()
  @Operation('member', 'Send one Model Context Protocol message; each tool needs its route’s scope')
  async message(@Req() request: GatewayRequest, @Res() reply: FastifyReply): Promise<void> {
    const { origin } = request.headers;
    if (origin !== undefined && origin !== new URL(this.settings.publicUrl).origin) {
      const message =
        'Pages on other sites may not call MCP. Call it from a program, without an Origin header.';
      throw new RefusalError(refuse('forbidden', 'origin_not_allowed', message));
    }
    const message = accepted(parseJson((request.body as string | undefined) ?? ''));
    if (message.kind !== 'object') {
      throw new RefusalError(
        refuse('invalid', 'malformed_request', 'Send one JSON-RPC message, not a batch.'),
      );
    }
    // The SDK is slow to load, and most servers never need it.
    const { exchange } = await import('./exchange.js');
    const tools = this.toolbox.for(request.caller, abortedOnClose(reply.raw));
    const response = await exchange(tools, message, request.headers);
    const body = Buffer.from(await response.arrayBuffer());
    reply.code(response.status).headers(Object.fromEntries(response.headers)).send(body);
  }

  @Get()
  @Operation('member', 'Not offered: the MCP server starts no messages of its own', 405)
  listen(@Res() reply: FastifyReply): void {
    reply.header('allow', 'POST').send();
  }

  @Delete()
  @Operation('member', 'Not offered: the MCP server keeps no session to end', 405)
  endSession(@Res() reply: FastifyReply): void {
    this.listen(reply);
  }
}
