import {
  AcceptDto,
  accepted,
  ChangePasswordDto,
  isoTime,
  SCOPES,
  SignInDto,
  SwitchProjectDto,
  WelcomeDto,
} from '@countersign/contracts';
import type { Person } from '@countersign/contracts';
import { EventStore } from '@countersign/event-store';
import { Settings } from '@countersign/runtime';
import { Controller, Get, Header, Post, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { may } from '../access/caller.js';
import type { Caller } from '../access/caller.js';
import { unlessOwnPage } from '../access/cookies.js';
import { SCOPES_OF_ROLE } from '../access/sessions.js';
import type { Opened, SignedIn } from '../access/sessions.js';
import { Input, Operation, Who } from '../http/operation.js';
import { Projects } from '../projects/projects.js';
import { Accounts } from './accounts.js';
import { People } from './people.js';
import { presentColleague } from './person-presenter.js';
import { dropSession, keepSession } from './session-cookie.js';

@Controller('api/v1/auth')
export class AuthController {
  constructor(
    private readonly store: EventStore,
    private readonly settings: Settings,
    private readonly accounts: Accounts,
    private readonly people: People,
    private readonly projects: Projects,
  ) {}

  @Get('options')
  @Operation('public', 'The ways to sign in')
  options(): object {
    return { password: true, oidc: this.settings.oidc !== undefined };
  }

  @Post('sign-in')
  @Operation('public', 'Sign in with a password')
  async signIn(
    @Input(SignInDto) input: SignInDto,
    @Req() request: FastifyRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<object> {
    accepted(unlessOwnPage(request));
    return this.begin(reply, await this.accounts.signIn(input, request.ip));
  }

  @Post('welcome')
  @Operation('public', 'Say whose invitation or reset link this is, without using it')
  async welcome(@Input(WelcomeDto) { token }: WelcomeDto): Promise<object> {
    const person = await this.accounts.welcomed(token);
    return { ...presentColleague(person), project_name: (await this.presentProject(person)).name };
  }

  @Post('accept')
  @Operation('public', 'Set a password with an invitation or reset link, and sign in')
  async accept(
    @Input(AcceptDto) input: AcceptDto,
    @Req() request: FastifyRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<object> {
    accepted(unlessOwnPage(request));
    return this.begin(reply, await this.accounts.accept(input));
  }

  @Post('sign-out')
  @Operation('member', 'End this session')
  async signOut(@Who() caller: Caller, @Res({ passthrough: true }) reply: FastifyReply): Promise<object> {
    await this.accounts.signOut(caller);
    dropSession(reply, this.settings);
    return { signed_out: true };
  }

  @Get('me')
  @Header('cache-control', 'no-store')
  @Operation('member', 'Describe the signed-in person')
  me(@Who() caller: Caller): Promise<object> {
    return this.store.transact(caller.actor, async (unit) =>
      this.present(await this.accounts.signedIn(unit, caller)),
    );
  }

  @Post('project')
  @Operation('member', 'Move this session to another of your projects')
  async switchProject(
    @Who() caller: Caller,
    @Input(SwitchProjectDto) input: SwitchProjectDto,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<object> {
    return this.begin(reply, await this.accounts.switchProject(caller, input.project_id));
  }

  @Post('password')
  @Operation('member', 'Change your password, and end your other sessions')
  async changePassword(
    @Who() caller: Caller,
    @Input(ChangePasswordDto) input: ChangePasswordDto,
  ): Promise<object> {
    await this.accounts.changePassword(caller, input);
    return { changed: true };
  }

  private begin(reply: FastifyReply, opened: Opened): Promise<object> {
    keepSession(reply, this.settings, opened);
    return this.present(opened);
  }

  private async present({ person, session }: SignedIn): Promise<object> {
    const places = await this.accounts.within({ person, session }, await this.people.withEmail(person.email));
    const projects = await Promise.all(places.map((place) => this.presentProject(place)));
    return {
      object: 'session',
      person: presentColleague(person),
      role: person.role,
      scopes: SCOPES.filter((scope) => may({ scopes: SCOPES_OF_ROLE[person.role] }, scope)),
      project: await this.presentProject(person),
      projects: projects.sort((left, right) => left.name.localeCompare(right.name)),
      method: session.method,
      has_password: person.password !== undefined,
      expires_at: isoTime(session.expiresAt),
    };
  }

  private async presentProject({
    projectId,
    role,
  }: Person): Promise<Record<'id' | 'slug' | 'name' | 'role', string>> {
    const { id, slug, settings } = await this.projects.get(projectId);
    return { id, slug, name: settings.name, role };
  }
}
