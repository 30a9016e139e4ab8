import type { Command } from 'commander';
import { addAsk } from './commands/ask.js';
import { addDeliveries } from './commands/deliveries.js';
import { addKeys } from './commands/keys.js';
import { addListen } from './commands/listen.js';
import { addMcp } from './commands/mcp.js';
import { addReviews } from './commands/reviews.js';
import { addTemplates } from './commands/templates.js';
import { addWorkflows } from './commands/workflows.js';

export function addClientCommands(program: Command): void {
  // Otherwise `ask --version --wait` would print the version and exit 0, which a script takes for approval.
  program.enablePositionalOptions().commandsGroup('Commands that talk to a running server:');
  for (const add of [
    addAsk,
    addReviews,
    addTemplates,
    addWorkflows,
    addDeliveries,
    addKeys,
    addListen,
    addMcp,
  ]) {
    add(program);
  }
  program.commandsGroup('Commands:');
}
