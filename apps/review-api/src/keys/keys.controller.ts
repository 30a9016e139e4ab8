import { CreateKeyDto, isoTime, SCOPES, wholeList } from '@countersign/contracts';
import type { Page } from '@countersign/contracts';
import { EventStore } from '@countersign/event-store';
import { Controller, Delete, Get, Param, Post } from '@nestjs/common';
import { may } from '../access/caller.js';
import type { Caller } from '../access/caller.js';
import { Input, Operation, Who } from '../http/operation.js';
import type { Key } from './key.js';
import { Keys } from './keys.js';
import type { IssuedKey } from './keys.js';

function presentKey({ id, name, scopes, prefix, createdAt, revokedAt }: Key): object {
  return {
    object: 'api_key',
    id,
    name,
    scopes,
    prefix,
    created_at: isoTime(createdAt),
    revoked_at: isoTime(revokedAt),
  };
}

export function presentIssuedKey({ key, token, signingSecret }: IssuedKey): object {
  return { ...presentKey(key), key: token, callback_signing_secret: signingSecret };
}

@Controller('api/v1')
export class KeysController {
  constructor(
    private readonly store: EventStore,
    private readonly keys: Keys,
  ) {}

  @Get('auth/key-info')
  @Operation('member', 'Describe the calling key')
  info(@Who() caller: Caller): object {
    // Clients look for each scope by name, so `admin` is spelled out.
    const scopes = SCOPES.filter((scope) => may(caller, scope));
    const { id, name } = caller.actor;
    return {
      object: 'key_info',
      id,
      name,
      project_id: caller.projectId,
      scopes,
      prefix: caller.key?.prefix ?? '',
    };
  }

  @Post('settings/api-keys')
  @Operation('admin', 'Issue an API key, shown once', 201)
  async issue(
    @Who() { actor, projectId }: Caller,
    @Input(CreateKeyDto) input: CreateKeyDto,
  ): Promise<object> {
    return presentIssuedKey(
      await this.store.transact(actor, (unit) => this.keys.issue(unit, projectId, input)),
    );
  }

  @Get('settings/api-keys')
  @Operation('admin', 'List API keys')
  async list(@Who() { projectId }: Caller): Promise<Page<object>> {
    return wholeList((await this.keys.list(projectId)).map(presentKey));
  }

  @Delete('settings/api-keys/:id')
  @Operation('admin', 'Revoke an API key')
  async revoke(@Who() { actor, projectId }: Caller, @Param('id') id: string): Promise<object> {
    return presentKey(await this.store.transact(actor, (unit) => this.keys.revoke(unit, projectId, id)));
  }
}
