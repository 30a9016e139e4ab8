import {
  CreateProjectDto,
  isoTime,
  ProjectSettingsDto,
  RefusalError,
  refuse,
  RotateSecretDto,
  wholeList,
} from '@countersign/contracts';
import type { Page, Project } from '@countersign/contracts';
import { EventStore } from '@countersign/event-store';
import { Settings } from '@countersign/runtime';
import { Controller, Get, Post, Put } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { Input, Operation, Who } from '../http/operation.js';
import { presentIssuedKey } from '../keys/keys.controller.js';
import { People } from '../people/people.js';
import { Founding } from './founding.js';
import { Projects } from './projects.js';

function presentProject({ id, slug, createdAt, policyRevision, settings }: Project): object {
  const { slack_webhook, ...shown } = settings;
  return {
    object: 'project',
    id,
    slug,
    ...shown,
    policy_revision: policyRevision,
    slack_configured: slack_webhook !== null,
    created_at: isoTime(createdAt),
  };
}

@Controller('api/v1')
export class ProjectsController {
  constructor(
    private readonly store: EventStore,
    private readonly projects: Projects,
    private readonly founding: Founding,
    private readonly people: People,
    private readonly installation: Settings,
  ) {}

  @Post('projects')
  @Operation('admin', 'Create a project and its first key; for the first project’s administrators', 201)
  async create(@Who() caller: Caller, @Input(CreateProjectDto) input: CreateProjectDto): Promise<object> {
    if ((await this.projects.all())[0]?.id !== caller.projectId) {
      throw new RefusalError(
        refuse(
          'forbidden',
          'operator_required',
          'Only the first project’s administrators can create projects.',
        ),
      );
    }
    const { project, adminKey } = await this.store.transact(caller.actor, async (unit) => {
      const founded = await this.founding.found(unit, input);
      await this.people.addFounder(unit, caller, founded.project.id);
      return founded;
    });
    return { ...presentProject(project), admin_key: presentIssuedKey(adminKey) };
  }

  @Get('projects')
  @Operation('admin', 'List projects; only the first project’s administrators see the others')
  async list(@Who() { projectId }: Caller): Promise<Page<object>> {
    const all = await this.projects.all();
    return wholeList(
      all.filter(({ id }) => id === projectId || all[0]?.id === projectId).map(presentProject),
    );
  }

  @Get('settings/project')
  @Operation('admin', 'Read the project’s settings')
  async settings(@Who() { projectId }: Caller): Promise<object> {
    return presentProject(await this.projects.get(projectId));
  }

  @Put('settings/project')
  @Operation('admin', 'Change some of the project’s settings')
  async configure(
    @Who() caller: Caller,
    @Input(ProjectSettingsDto) input: ProjectSettingsDto,
  ): Promise<object> {
    return presentProject(await this.projects.configure(caller, input));
  }

  @Get('settings/notifications')
  @Operation('admin', 'Say which notification channels are set up')
  async notifications(@Who() { projectId }: Caller): Promise<object> {
    const { settings } = await this.projects.get(projectId);
    return {
      object: 'notification_channels',
      email: this.installation.smtpUrl !== undefined,
      slack: settings.slack_webhook !== null,
    };
  }

  @Get('settings/hmac-secret')
  @Operation('admin', 'Read the secret that signs webhooks')
  async secret(@Who() { projectId }: Caller): Promise<object> {
    return this.presentSecret(await this.projects.get(projectId));
  }

  @Post('settings/hmac-secret/rotate')
  @Operation('admin', 'Replace the signing secret, with an overlap')
  async rotate(@Who() caller: Caller, @Input(RotateSecretDto) input: RotateSecretDto): Promise<object> {
    return this.presentSecret(await this.projects.rotateSecret(caller, input.overlap_seconds));
  }

  private async presentSecret({ secret, previousSecret }: Project): Promise<object> {
    return {
      secret: await this.store.vault.open(secret),
      previous_valid_until: isoTime(previousSecret?.until),
    };
  }
}
