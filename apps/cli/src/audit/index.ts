import type { Command } from 'commander';

export function addAuditCommands(program: Command): Command {
  return program;
}
