import { ROLES } from '../projects/access.js';
import type { Role } from '../projects/access.js';
import { Optional, Required } from '../validation/fields.js';
import { email, line, matching, oneOf, text, uuid } from '../validation/rules.js';

const newPassword = text(200, 12);

export class SignInDto {
  @Required(line(254)) email!: string;
  @Required(text(200, 1)) password!: string;
}

export class WelcomeDto {
  @Required(line(), 'The part of the link after the #.') token!: string;
}

export class AcceptDto extends WelcomeDto {
  @Required(newPassword) password!: string;
  @Optional(line()) name?: string;
}

export class ChangePasswordDto {
  @Required(text(200, 1)) current_password!: string;
  @Required(newPassword) password!: string;
}

export class SwitchProjectDto {
  @Required(uuid) project_id!: string;
}

export class RoleDto {
  @Required(oneOf(ROLES)) role!: Role;
}

export class InviteDto {
  @Required(email) email!: string;
  @Optional(oneOf(ROLES)) role: Role = 'reviewer';
  @Optional(line()) name?: string;
}

export class OidcStartQuery {
  @Optional(matching(/^\/[\x21-\x7e]{0,1000}$/, 'a path in the inbox, such as /reviews')) next: string = '/';
}
