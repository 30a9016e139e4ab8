import { stringify } from '@countersign/contracts/json';
import { useQuery } from '@tanstack/react-query';
import { Trash2 } from 'lucide-react';
import { useEffect, useId, useRef, useState } from 'react';
import type { ReactNode } from 'react';
import { useLocation, useParams } from 'wouter';
import { api, keepExact, useCommand } from '../../api/index.js';
import { Text } from '../../content/text.js';
import { Page, Section } from '../../shell/page.js';
import { useUnsavedWarning } from '../../shell/unsaved.js';
import { Button, IconButton, Loaded, toast } from '../../ui/index.js';
import { CommandDialog, textOf, useDialog } from '../kit/index.js';
import { readPolicy } from './policy-fields.js';
import { Preview } from './preview.js';
import { ActionEditor, BLANK_ACTION, FieldEditor } from './row-editors.js';
import { Rows } from './rows.js';
import { Basics, Rules } from './setting-sections.js';
import { BLANK_FIELD, BLANK_TEMPLATE, readSettings } from './template.js';
import type { Template } from './template.js';
import './templates.css';

const PARENT = { href: '/settings/templates', label: 'Templates' };

type Body = Record<string, unknown>;

function bodyOf(element: HTMLFormElement, { fields, actions }: Template): Body {
  const form = new FormData(element);
  return {
    ...readSettings(form),
    ...readPolicy(form),
    fields: fields.map((field) => ({ ...field, label: field.label || field.name })),
    actions: actions.map((action) => ({ ...action, label: action.label.trim() || action.id })),
  };
}

/** Only what was changed here is sent, so a colleague's change to another setting stands. */
function changesIn(body: Body, opened: Body): Body {
  const changes = Object.entries(body).filter(
    ([name, value]) => stringify(value) !== stringify(opened[name]),
  );
  // Sent alone, a list of actions would set this too.
  const implied = changes.some(([name]) => name === 'actions') && {
    allow_request_changes: body.allow_request_changes,
  };
  return { ...Object.fromEntries(changes), ...implied };
}

function Editor({ template }: { template: Template }): ReactNode {
  const formId = useId();
  const form = useRef<HTMLFormElement>(null);
  const opened = useRef<Body>({});
  const edited = useRef(false);
  const [saved] = useState(template);
  const [draft, setDraft] = useState(template);
  const [dialog, open] = useDialog();
  const [, navigate] = useLocation();
  const path = `/templates/${saved.id}`;
  useEffect(() => {
    if (form.current) opened.current = bodyOf(form.current, saved);
  }, [saved]);
  useUnsavedWarning(() => edited.current);
  const edit: typeof setDraft = (next) => {
    edited.current = true;
    setDraft(next);
  };
  const leave = (): void => {
    edited.current = false;
    navigate(PARENT.href);
  };

  const save = useCommand(
    (element: HTMLFormElement) => {
      const body = bodyOf(element, draft);
      return saved.id ? api.put(path, changesIn(body, opened.current)) : api.post('/templates', body);
    },
    {
      onSuccess: () => {
        toast('Template saved');
        leave();
      },
    },
  );
  const preview = (inputs: FormData): void =>
    edit((current) => ({
      ...current,
      ...readPolicy(inputs),
      name: textOf(inputs, 'name'),
      instructions: textOf(inputs, 'instructions'),
      auto_approve: inputs.has('auto_approve'),
      allow_request_changes: inputs.has('allow_request_changes'),
    }));
  const remove = (close: () => void): ReactNode => (
    <CommandDialog
      title={<Text>{`Delete ${saved.name}?`}</Text>}
      action="Delete"
      danger
      run={() => api.delete(path).then(leave)}
      done={() => 'Template deleted'}
      onClose={close}
    >
      <p>
        New requests that name it are refused. Its reviews stay, and those that are waiting can still be
        decided.
      </p>
    </CommandDialog>
  );

  return (
    <Page
      title={saved.name || 'New template'}
      parent={PARENT}
      actions={
        <>
          {saved.id && <IconButton icon={Trash2} label="Delete template" onClick={() => open(remove)} />}
          <Button type="submit" form={formId} variant="primary" disabled={save.isPending}>
            Save
          </Button>
        </>
      }
    >
      <div className="side-by-side template-editor">
        <form
          id={formId}
          ref={form}
          onChange={({ currentTarget }) => preview(new FormData(currentTarget))}
          onSubmit={(event) => {
            event.preventDefault();
            save.mutate(event.currentTarget);
          }}
        >
          <Basics template={saved} />
          <Section title="Fields" description="Reviews that are waiting keep the fields that they came with.">
            <Rows
              noun="field"
              items={draft.fields}
              blank={BLANK_FIELD}
              onChange={(fields) => edit({ ...draft, fields })}
            >
              {(item, change) => <FieldEditor item={item} change={change} />}
            </Rows>
          </Section>
          <Section
            title="Actions"
            description="The buttons under a review. At least one must approve or reject."
          >
            <Rows
              noun="action"
              items={draft.actions}
              blank={BLANK_ACTION}
              onChange={(actions) => edit({ ...draft, actions })}
            >
              {(item, change) => <ActionEditor item={item} change={change} />}
            </Rows>
          </Section>
          <Rules template={saved} />
        </form>
        <Preview template={draft} />
      </div>
      {dialog}
    </Page>
  );
}

export default function TemplatePage(): ReactNode {
  const { id } = useParams<{ id: string }>();
  const query = useQuery({
    queryKey: ['template to edit', id],
    queryFn: async ({ signal }) =>
      id === 'new'
        ? BLANK_TEMPLATE
        : keepExact<Template>(await api.exact(`/templates/${encodeURIComponent(id)}`, {}, signal), [
            'chain_config',
          ]),
    // The form is filled once, so it must not start from a remembered copy.
    gcTime: 0,
  });
  if (query.data) return <Editor key={id} template={query.data} />;
  return (
    <Page title="Template" parent={PARENT}>
      <Loaded query={query}>{() => null}</Loaded>
    </Page>
  );
}
