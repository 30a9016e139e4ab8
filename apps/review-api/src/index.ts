import { defineService } from '@countersign/runtime';
import { audit } from './audit/index.js';
import { chains } from './chains/index.js';
import { core } from './core.js';
import { startGateway } from './gateway.js';
import { grpc } from './grpc/index.js';
import { inbox } from './inbox/index.js';
import { mcp } from './mcp/index.js';
import { openApi } from './openapi/index.js';
import { people } from './people/index.js';
import { workflows } from './workflows/index.js';

const features = [core, people, chains, workflows, audit, inbox, grpc, mcp, openApi];

export const reviewApi = {
  ...defineService('review-api', features, startGateway),
  servesHttp: true as const,
};
