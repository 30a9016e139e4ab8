import type { Command } from 'commander';

export function addClientCommands(program: Command): Command {
  return program;
}
