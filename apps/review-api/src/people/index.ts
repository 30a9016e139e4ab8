import { personAggregate } from '@countersign/contracts';
import { Module } from '@nestjs/common';
import { AccessModule } from '../access/access.module.js';
import type { GatewayFeature } from '../feature.js';
import { linkAggregate, linksMigration } from '../links/link.js';
import { LinksModule } from '../links/links.module.js';
import { noteAggregate, notesMigration } from '../notes/note.js';
import { NotesModule } from '../notes/notes.module.js';
import { ProjectsModule } from '../projects/projects.module.js';
import { Accounts } from './accounts.js';
import { AuthController } from './auth.controller.js';
import { FirstAdministrator } from './first-administrator.js';
import { OidcController } from './oidc.controller.js';
import { Oidc } from './oidc.js';
import { PeopleController } from './people.controller.js';
import { peopleMigration } from './people.js';
import { Throttle, throttleMigration } from './throttle.js';

@Module({
  imports: [AccessModule, ProjectsModule],
  controllers: [AuthController, OidcController, PeopleController],
  providers: [Accounts, FirstAdministrator, Oidc, Throttle],
})
class PeopleModule {}

export const people: GatewayFeature = {
  modules: [PeopleModule, LinksModule, NotesModule],
  migrations: [peopleMigration, throttleMigration, linksMigration, notesMigration],
  aggregates: [personAggregate, linkAggregate, noteAggregate],
  prepare: (app) => app.get(FirstAdministrator).invite(),
};
