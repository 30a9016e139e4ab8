import { personAggregate } from '@countersign/contracts';
import { Module } from '@nestjs/common';
import { AccessModule } from '../access/access.module.js';
import type { GatewayFeature } from '../feature.js';
import { ProjectsModule } from '../projects/projects.module.js';
import { Accounts } from './accounts.js';
import { AuthController } from './auth.controller.js';
import { FirstAdministrator } from './first-administrator.js';
import { PeopleController } from './people.controller.js';
import { peopleMigration } from './people.js';
import { Throttle, throttleMigration } from './throttle.js';

@Module({
  imports: [AccessModule, ProjectsModule],
  controllers: [AuthController, PeopleController],
  providers: [Accounts, FirstAdministrator, Throttle],
})
class PeopleModule {}

export const people: GatewayFeature = {
  modules: [PeopleModule],
  migrations: [peopleMigration, throttleMigration],
  aggregates: [personAggregate],
  prepare: (app) => app.get(FirstAdministrator).invite(),
};
