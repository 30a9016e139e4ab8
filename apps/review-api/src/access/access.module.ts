import { Module } from '@nestjs/common';
import { KeysController } from '../keys/keys.controller.js';
import { Keys } from '../keys/keys.js';
import { AccessGuard } from './access.guard.js';
import { Credentials } from './credentials.js';
import { Gatekeeper } from './gatekeeper.js';

@Module({
  controllers: [KeysController],
  providers: [AccessGuard, Credentials, Gatekeeper, Keys],
  exports: [Credentials, Gatekeeper, Keys],
})
export class AccessModule {}
