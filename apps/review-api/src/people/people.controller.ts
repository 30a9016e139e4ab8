import { InviteDto, RoleDto, wholeList } from '@countersign/contracts';
import type { Page } from '@countersign/contracts';
import { EventStore } from '@countersign/event-store';
import { Controller, Delete, Get, Param, Post, Put } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { Input, Operation, Who } from '../http/operation.js';
import { People } from './people.js';
import { presentColleague, presentPerson, presentWelcome } from './person-presenter.js';

@Controller('api/v1')
export class PeopleController {
  constructor(
    private readonly store: EventStore,
    private readonly people: People,
  ) {}

  @Get('people')
  @Operation('reviews:decide', 'List the people whom a review can be assigned to')
  async assignable(@Who() { projectId }: Caller): Promise<Page<object>> {
    const people = await this.people.list(projectId);
    return wholeList(people.filter(({ role }) => role !== 'auditor').map(presentColleague));
  }

  @Get('settings/people')
  @Operation('admin', 'List the project’s people')
  async list(@Who() { projectId }: Caller): Promise<Page<object>> {
    return wholeList((await this.people.list(projectId)).map(presentPerson));
  }

  @Post('settings/people')
  @Operation('admin', 'Invite someone; their link is shown once', 201)
  invite(@Who() { actor, projectId }: Caller, @Input(InviteDto) input: InviteDto): Promise<object> {
    return this.store.transact(actor, async (unit) =>
      presentWelcome(this.people.welcome(unit, await this.people.invite(unit, projectId, input))),
    );
  }

  @Post('settings/people/:id/link')
  @Operation('admin', 'Issue a new link that sets someone’s password in this project', 201)
  link(@Who() { actor, projectId }: Caller, @Param('id') id: string): Promise<object> {
    return this.store.transact(actor, async (unit) =>
      presentWelcome(this.people.welcome(unit, await this.people.load(unit, projectId, id))),
    );
  }

  @Put('settings/people/:id')
  @Operation('admin', 'Change someone’s role')
  changeRole(
    @Who() { actor, projectId }: Caller,
    @Param('id') id: string,
    @Input(RoleDto) { role }: RoleDto,
  ): Promise<object> {
    return this.store.transact(actor, async (unit) =>
      presentPerson(await this.people.changeRole(unit, projectId, id, role)),
    );
  }

  @Delete('settings/people/:id')
  @Operation('admin', 'Remove someone, and end their sessions')
  remove(@Who() { actor, projectId }: Caller, @Param('id') id: string): Promise<object> {
    return this.store.transact(actor, async (unit) =>
      presentPerson(await this.people.remove(unit, projectId, id)),
    );
  }
}
