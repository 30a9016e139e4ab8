import { AgentQuery, engineMessages, RegisterAgentDto } from '@countersign/contracts';
import type { AgentDetailResource, AgentResource, Page, RankedAgentResource } from '@countersign/contracts';
import { ServiceClient } from '@countersign/messaging';
import { Controller, Get, Param, Post, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { Caller } from '../access/caller.js';
import { Filter, Input, Operation, Who } from '../http/operation.js';
import { RUN_READERS } from './reading.js';

@Controller('api/v1/agents')
export class AgentsController {
  constructor(private readonly client: ServiceClient) {}

  @Post()
  @Operation('workflows:write', 'Register an agent, or replace its competencies', 201)
  async register(
    @Who() caller: Caller,
    @Input(RegisterAgentDto) input: RegisterAgentDto,
    @Res({ passthrough: true }) reply?: FastifyReply,
  ): Promise<AgentResource> {
    const { resource, created } = await this.client.ask(engineMessages.registerAgent, caller, input);
    if (!created) reply?.code(200);
    return resource;
  }

  @Get()
  @Operation(RUN_READERS, 'Rank agents by trust, strongest first')
  rank(@Who() caller: Caller, @Filter(AgentQuery) filter: AgentQuery): Promise<Page<RankedAgentResource>> {
    return this.client.ask(engineMessages.rankAgents, caller, filter);
  }

  @Get(':id')
  @Operation(
    RUN_READERS,
    'Read an agent’s trust and track record by competency; the id is its name’s SHA-256',
  )
  get(@Who() caller: Caller, @Param('id') id: string): Promise<AgentDetailResource> {
    return this.client.ask(engineMessages.getAgent, caller, { agent: id.toLowerCase() });
  }
}
