import { deployed } from '../support/index.js';
import { gatewerkClients } from './gatewerk.js';
import { scenarios } from './scenarios.js';

const deployment = deployed('one process');

scenarios(deployment);
describe('what Gatewerk’s clients send and read', () => gatewerkClients(deployment));
