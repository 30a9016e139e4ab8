import { EventStore } from '@countersign/event-store';
import { Broker } from '@countersign/messaging';
import { readiness } from '@countersign/runtime';
import type { Readiness } from '@countersign/runtime';
import { Controller, Get, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Operation } from './operation.js';

@Controller()
export class HealthController {
  constructor(
    private readonly store: EventStore,
    private readonly broker: Broker,
  ) {}

  @Get('healthz')
  @Operation('public', 'The process is alive')
  alive(): object {
    return { status: 'ok' };
  }

  @Get('readyz')
  @Operation('public', 'The process can reach its database')
  async ready(@Res({ passthrough: true }) reply: FastifyReply): Promise<Readiness> {
    const state = await readiness({ store: this.store, broker: this.broker });
    if (!state.ready) reply.code(503).header('retry-after', '1');
    return state;
  }
}
