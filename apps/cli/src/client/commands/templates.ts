import type { Command } from 'commander';
import { clientCommand, run } from '../session.js';

export function addTemplates(program: Command): void {
  const templates = program.command('templates').description('apply and inspect review templates');

  clientCommand(templates, 'list', 'list templates').action(
    run(async (session) =>
      session.showPage(await session.client.templates.list(), {
        SLUG: ({ slug }) => slug,
        STATUS: ({ status }) => status,
        NAME: ({ name }) => name,
        FIELDS: ({ fields }) => fields.map(({ name }) => name).join(','),
      }),
    ),
  );

  clientCommand(templates, 'get <slug>', 'show a template').action(
    run(async (session, _, slug) => session.show(await session.client.templates.get(slug))),
  );

  clientCommand(
    templates,
    'apply <files...>',
    'create or replace templates from JSON or YAML; - is standard input',
  )
    .option('--dry-run', 'only check the files; needs no server')
    .action(
      run(async (session, { dryRun }: { dryRun?: boolean }, files: string[]) => {
        const { readTemplates } = await import('../template-files.js');
        for (const definition of await readTemplates(files)) {
          if (dryRun) session.show(definition, [`${definition.slug} is well formed.`]);
          else {
            const template = await session.client.templates.apply(definition);
            session.show(template, [`Applied ${template.slug} (revision ${template.revision}).`]);
          }
        }
      }),
    );

  clientCommand(templates, 'delete <slug>', 'delete a template; its reviews stay').action(
    run(async (session, _, slug) =>
      session.show(await session.client.templates.delete(slug), [`Deleted ${slug}.`]),
    ),
  );
}
