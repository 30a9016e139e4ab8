import type { Feature } from '@countersign/runtime';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';

export interface GatewayFeature extends Feature {
  /** Runs before the gateway listens. May return lines to print for whoever started it. */
  prepare?(app: NestFastifyApplication): Promise<string[] | void>;
}
