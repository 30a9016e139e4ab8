import {
  accepted,
  engineMessages,
  RefusalError,
  refuse,
  ROUND_TOKEN_PURPOSE,
  roundToken,
  systemActor,
  WorkflowCallbackDto,
  WorkflowCallbackQuery,
  workflowMessages,
} from '@countersign/contracts';
import type { CallbackReceipt } from '@countersign/contracts';
import { hmac, sameSecret, Sealer } from '@countersign/crypto';
import { EventStore } from '@countersign/event-store';
import { ServiceClient } from '@countersign/messaging';
import { Controller, Param, Post, Req } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { Filter, Operation, operationOf } from '../http/operation.js';
import { readWords, unlessSigned } from './callback-rules.js';

const CALLBACK = systemActor('workflow_callback');

@Controller('webhooks/projects')
export class WorkflowCallbackController {
  private readonly tokenKey: Buffer;

  constructor(
    private readonly client: ServiceClient,
    private readonly store: EventStore,
    sealer: Sealer,
  ) {
    this.tokenKey = sealer.derive(ROUND_TOKEN_PURPOSE);
  }

  @Post(':project/workflows/callback/:id')
  @Operation('public', 'Answer a workflow’s call, signed with the run’s passphrase')
  async receive(
    @Param('project') projectId: string,
    @Param('id') id: string,
    @Filter(WorkflowCallbackQuery) { token = '' }: WorkflowCallbackQuery,
    @Req() request: FastifyRequest,
  ): Promise<CallbackReceipt> {
    const asker = { projectId, actor: CALLBACK };
    const { signingKey } = await this.client.ask(workflowMessages.signingKey, asker, { id });
    const callback = {
      timestamp: String(request.headers['x-autopoetic-timestamp']),
      signature: String(request.headers['x-autopoetic-signature']),
      body: (request.body as string | undefined) ?? '',
    };
    accepted(
      unlessSigned(callback, signingKey && (await this.store.vault.open(signingKey)), this.store.clock.now()),
    );
    const round = this.roundOf(id, token);

    const words = readWords(callback.body);
    if (words.agent) {
      words.agentIsRegistered = await this.client.ask(engineMessages.isRegistered, asker, {
        agent: words.agent,
      });
    }
    return this.client.ask(workflowMessages.callback, asker, { id, round, words });
  }

  private roundOf(runId: string, token: string): number {
    const round = Number.parseInt(token, 10);
    const expected = roundToken((text) => hmac(this.tokenKey, text), runId, round);
    if (sameSecret(token, expected)) return round;
    const message =
      'The round’s token is missing or wrong. Post to the callback_url exactly as it was given.';
    throw new RefusalError(refuse('unauthenticated', 'invalid_round_token', message, 'token'));
  }
}

// For OpenAPI alone: `@Input` would refuse a body before its signature is checked and the refusal recorded.
operationOf(Reflect.get(WorkflowCallbackController.prototype, 'receive')).body = WorkflowCallbackDto;
