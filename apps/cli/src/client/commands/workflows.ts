import type { PageQuery, RunRequest, WorkflowRun, WorkflowRunQuery } from '@countersign/sdk';
import type { Command } from 'commander';
import { commaList, JSON_ARGUMENT, paged, readJson, readText, wholeNumber } from '../input.js';
import { clientCommand, EXIT, run } from '../session.js';
import type { Session } from '../session.js';
import { remark, table } from '../terminal.js';

const EXIT_CODES: Record<WorkflowRun['status'], number> = {
  completed: EXIT.ok,
  rejected: EXIT.rejected,
  halted: EXIT.expired,
  cancelled: EXIT.expired,
  failed: EXIT.failed,
  running: EXIT.failed,
};

const RUN_HELP =
  '\nWhen waiting, exits 0 if completed, 2 if rejected, 3 if halted or cancelled, 1 if failed.';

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

  clientCommand(
    workflows,
    'apply <files...>',
    'register workflows; a changed one needs a new version',
  ).action(
    run(async (session, _, files: string[]) => {
      for (const file of files) {
        const workflow = await session.client.workflows.register(await readText(file));
        session.show(workflow, [`Registered ${workflow.name} v${workflow.version}.`]);
      }
    }),
  );

  paged(clientCommand(workflows, 'list', 'list workflow versions, newest first')).action(
    run(async (session, query: PageQuery) =>
      session.showPage(await session.client.workflows.list(query), {
        NAME: ({ name }) => name,
        VERSION: ({ version }) => version,
        INPUT: ({ inputs }) => inputs.map(({ key }) => key).join(','),
      }),
    ),
  );

  addRuns(workflows);
  addAgents(workflows);
}

function addRuns(workflows: Command): void {
  clientCommand(workflows, 'run <name>', 'start a run, and print its id')
    .option('-i, --input <json>', `${JSON_ARGUMENT}; a file keeps the passphrase out of your history`)
    .option('--version <number>', '(default: the highest)', wholeNumber)
    .option('-w, --wait', 'wait for its end')
    .addHelpText('after', RUN_HELP)
    .action(
      run(
        async (
          session,
          { input, version, wait }: Pick<RunRequest, 'version'> & { input?: string; wait?: boolean },
          name,
        ) => {
          const started = await session.client.workflows.start(name, {
            input: await readJson(input),
            version,
          });
          if (!wait) return session.show(started, [started.instance_uuid]);
          if (!session.json) remark(`Waiting for run ${started.instance_uuid}`);
          await awaitRun(session, started.instance_uuid);
        },
      ),
    );

  paged(clientCommand(workflows, 'runs', 'list runs, newest first'))
    .option('--workflow <name>', 'only this workflow’s')
    .option('--status <status>', 'such as running')
    .action(
      run(async (session, query: WorkflowRunQuery) =>
        session.showPage(await session.client.workflowRuns.list(query), {
          ID: ({ instance_uuid }) => instance_uuid,
          STATUS: ({ status }) => status,
          STARTED: ({ created_at }) => created_at,
          WORKFLOW: ({ workflow, version }) => `${workflow} v${version}`,
        }),
      ),
    );

  clientCommand(workflows, 'status <run>', 'show a run and its work')
    .option('-w, --wait', 'wait for its end')
    .addHelpText('after', RUN_HELP)
    .action(
      run(async (session, { wait }: { wait?: boolean }, id) =>
        wait ? awaitRun(session, id) : showRun(session, await session.client.workflowRuns.get(id)),
      ),
    );

  clientCommand(workflows, 'cancel <run>', 'cancel a run').action(
    run(async (session, _, id) => showRun(session, await session.client.workflowRuns.cancel(id))),
  );
}

function addAgents(workflows: Command): void {
  clientCommand(workflows, 'add-agent <name>', 'register an agent that produces or reviews work')
    .option('--competencies <names>', 'such as editorial,legal', commaList)
    .action(
      run(async (session, { competencies }: { competencies?: string[] }, name) =>
        session.show(await session.client.agents.register({ name, competencies })),
      ),
    );

  clientCommand(workflows, 'agents', 'rank agents, strongest first')
    .option('--competency <name>', 'only those that claim it')
    .action(
      run(async (session, query: { competency?: string }) =>
        session.showPage(await session.client.agents.rank(query), {
          NAME: ({ name }) => name,
          TRUST: ({ trust, doubt }) => `${trust.toFixed(2)} ± ${doubt.toFixed(2)}`,
          ANSWERS: ({ answers }) => answers,
          COMPETENCIES: ({ competencies }) => competencies.join(','),
        }),
      ),
    );
}

async function awaitRun(session: Session, id: string): Promise<void> {
  const ended = await session.client.workflowRuns.wait(id);
  showRun(session, ended);
  process.exitCode = EXIT_CODES[ended.status];
}

function showRun(session: Session, shown: WorkflowRun): void {
  const { workflow, version, status, exception, work_units } = shown;
  const units = table(work_units, {
    VERDICT: ({ verdict }) => verdict,
    CONFIDENCE: ({ confidence }) => confidence?.toFixed(2),
    REVIEWS: ({ reviews }) => reviews,
    WORK: ({ name }) => name,
  });
  const heading = `${workflow} v${version}: ${status}${exception ? `. ${exception.message}` : ''}`;
  session.show(shown, [heading, ...(work_units.length > 0 ? units : [])]);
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
