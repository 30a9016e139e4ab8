import type { Command } from 'commander';
import { readText } from '../input.js';
import { EXIT, run } from '../session.js';
import type { Session } from '../session.js';

export function addWorkflows(program: Command): void {
  const workflows = program
    .command('workflows')
    .alias('workflow')
    .description('check, register and run workflows');

  workflows
    .command('check <files...>')
    .description('compile workflow source and report its faults; needs no server')
    .option('--json', 'print JSON')
    .action(
      run(async (session, _, files: string[]) => {
        for (const file of files) await check(session, file);
      }),
    );
}

async function check(session: Session, file: string): Promise<void> {
  const { compileWorkflow } = await import('@countersign/chain-orchestrator/language');
  const result = compileWorkflow(await readText(file));
  if ('errors' in result) {
    const lines = result.errors.map(({ line, column, message }) => `${file}:${line}:${column}: ${message}`);
    session.show({ file, ...result }, lines);
    process.exitCode = EXIT.failed;
    return;
  }
  const { name, version, inputs } = result.definition;
  const needs = inputs.map(({ key }) => key).join(', ') || 'nothing';
  session.show({ file, ...result }, [
    `${file}: ${name} v${version} is valid. A run's input needs: ${needs}.`,
  ]);
}
