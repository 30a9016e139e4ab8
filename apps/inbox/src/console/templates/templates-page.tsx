import type { Page as List } from '@countersign/contracts';
import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useApi } from '../../api/index.js';
import { Text } from '../../content/text.js';
import { Page, Section } from '../../shell/page.js';
import { Badge, Loaded, Table } from '../../ui/index.js';
import { counted, formatDuration, Named, Nothing, Status, Tags } from '../kit/index.js';
import type { Template } from './template.js';

/** What sets it apart from a plain review. */
function policy(template: Template): ReactNode {
  if (template.auto_approve) return <Badge tone="warn">Approves everything</Badge>;
  const traits = [
    template.chain_config && 'Approval chain',
    template.approval_behavior === 'approve_only' && 'No edits',
    template.feedback_mode === 'required' && 'Feedback required',
    template.undo_seconds > 0 && `${formatDuration(template.undo_seconds)} to undo`,
    template.timeout_seconds && `${formatDuration(template.timeout_seconds)} deadline`,
    template.allow_monitoring && 'Veto window',
  ].filter((trait) => typeof trait === 'string');
  return traits.length > 0 ? <Tags>{traits}</Tags> : <span className="muted">Standard</span>;
}

function opener(template: Template): ReactNode {
  const { id, name, slug } = template;
  return (
    <Named detail={slug} onPhone={policy(template)}>
      <Link className="row-opener" href={`/settings/templates/${id}`}>
        <Text>{name}</Text>
      </Link>
    </Named>
  );
}

export default function TemplatesPage(): ReactNode {
  return (
    <Page
      title="Templates"
      actions={
        <Link className="button primary" href="/settings/templates/new">
          <Plus /> New template
        </Link>
      }
    >
      <Section
        title="All templates"
        description="A template says what a kind of request holds, and how it is decided."
      >
        <Loaded query={useApi<List<Template>>('/templates', { follows: ['template'] })}>
          {({ items }) =>
            items.length === 0 ? (
              <Nothing>No templates. Without one, reviewers can read a payload but not edit it.</Nothing>
            ) : (
              <Table
                label="Templates"
                rows={items}
                rowKey={({ slug }) => slug}
                columns={[
                  { header: 'Template', cell: opener },
                  { header: 'Fields', cell: ({ fields }) => counted(fields.length, 'field'), wideOnly: true },
                  { header: 'Policy', cell: policy, wideOnly: true },
                  { header: 'Status', cell: ({ status }) => <Status>{status}</Status>, end: true },
                ]}
              />
            )
          }
        </Loaded>
      </Section>
    </Page>
  );
}
