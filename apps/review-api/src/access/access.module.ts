import { Module } from '@nestjs/common';
import { KeysController } from '../keys/keys.controller.js';
import { Keys } from '../keys/keys.js';
import { People } from '../people/people.js';
import { AccessGuard } from './access.guard.js';
import { Credentials } from './credentials.js';
import { Gatekeeper } from './gatekeeper.js';
import { Sessions } from './sessions.js';

@Module({
  controllers: [KeysController],
  providers: [AccessGuard, Credentials, Gatekeeper, Keys, People, Sessions],
  exports: [Credentials, Gatekeeper, Keys, People, Sessions],
})
export class AccessModule {}
