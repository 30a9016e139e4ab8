import type { ExactJson } from '@countersign/contracts/json';
import { BookOpen, Eraser } from 'lucide-react';
import type { ReactNode } from 'react';
import { stringOf } from '../content/json.js';
import { Markdown } from '../content/markdown.js';
import { Prose, Text } from '../content/text.js';
import { FieldList } from '../fields/field-list.js';
import { Badge, Notice } from '../ui/index.js';
import { Attachments } from './attachments.js';
import type { Form } from './form.js';
import type { Proposal } from './review.js';
import './review.css';

interface ProposalViewProps {
  proposal: Proposal;
  form: Form;
  /** The edits of a decision that has been made. */
  decided?: ExactJson;
  badges?: ReactNode;
  /** Stands above the fields. */
  children?: ReactNode;
}

/** Everything that is being approved, for a colleague or an outside signer. */
export function ProposalView({ proposal, form, decided, badges, children }: ProposalViewProps): ReactNode {
  const { title, summary, template, payload, details } = proposal;
  const background = stringOf(details?.members.get('details_markdown'));
  const risk = stringOf(details?.members.get('risk'));
  return (
    <div className="proposal">
      <header className="field">
        <h2 className="proposal-title" dir="auto">
          <Text>{title ?? template?.name ?? 'A request for your approval'}</Text>
        </h2>
        <div className="row wrap badges">
          {badges}
          {risk && <Badge tone={/high|critical/i.test(risk) ? 'bad' : 'neutral'}>Risk: {risk}</Badge>}
        </div>
        {summary && <Prose>{summary}</Prose>}
      </header>
      {template?.instructions && (
        <Notice icon={BookOpen}>
          <Markdown>{template.instructions}</Markdown>
        </Notice>
      )}
      {children}
      {background && (
        <div className="background">
          <Markdown>{background}</Markdown>
        </div>
      )}
      {payload ? (
        <FieldList
          fields={proposal.template_fields}
          payload={payload}
          changes={decided?.members ?? form.changes}
          problems={form.problems}
          editing={form.editing}
        />
      ) : (
        <Notice icon={Eraser}>This review’s content has been erased. Its history remains.</Notice>
      )}
      <Attachments items={details?.members.get('attachments')?.items ?? []} />
    </div>
  );
}
