import { Injectable } from '@nestjs/common';
import type { CanActivate, ExecutionContext } from '@nestjs/common';
import { operationOf } from '../http/operation.js';
import type { GatewayRequest } from '../http/operation.js';
import { Gatekeeper } from './gatekeeper.js';

@Injectable()
export class AccessGuard implements CanActivate {
  constructor(private readonly gatekeeper: Gatekeeper) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const { access } = operationOf(context.getHandler());
    if (!access)
      throw new Error(`${context.getClass().name}.${context.getHandler().name} has no @Operation.`);
    if (access === 'public') return true;
    const request = context.getArgByIndex<GatewayRequest>(0);
    request.caller = await this.gatekeeper.admit(request, access);
    return true;
  }
}
