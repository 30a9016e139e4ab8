import type { Field } from '@countersign/contracts';
import { EMPTY_OBJECT } from '@countersign/contracts/json';
import type { ExactJson } from '@countersign/contracts/json';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api, keepExact } from '../../api/index.js';
import { Prose, Text } from '../../content/text.js';
import { FieldList } from '../../fields/field-list.js';
import { Section } from '../../shell/page.js';
import { Badge, Facts, Notice } from '../../ui/index.js';
import { inWords, Status, Tags } from '../kit/index.js';

export interface PastReview {
  title: string | null;
  template_slug: string | null;
  status: string;
  decision: string | null;
  pending_decision: { decision: string } | null;
  authorized: boolean;
  closed_reason: string | null;
  current_version: number;
  priority: string;
  created_by: string;
  assignee: string | null;
  claimed_by: string | null;
  decided_by: string | null;
  decided_by_verified: boolean | null;
  feedback: string | null;
  rejection_reasons: string[] | null;
  approved_digest: string | null;
  erased: boolean;
  template_fields: Field[];
  payload?: ExactJson;
  edited_payload?: ExactJson;
}

/** As it was after the event at this position. While the next one loads, the last stays in place. */
export function usePastReview(id: string, position: number): UseQueryResult<PastReview> {
  return useQuery({
    queryKey: ['as of', id, position],
    queryFn: async ({ signal }) => {
      const { members } = await api.exact(`/audit/as-of/${id}`, { position }, signal);
      return keepExact<PastReview>(members.get('review') ?? EMPTY_OBJECT, ['payload', 'edited_payload']);
    },
    placeholderData: keepPreviousData,
  });
}

const text = (value: string | null): ReactNode => value && <Text>{value}</Text>;

export function PastReviewView({ review }: { review: PastReview }): ReactNode {
  const { payload, edited_payload: edits, template_fields: fields, pending_decision, decided_by } = review;
  return (
    <div className="side-by-side past-review">
      <Section title="Content">
        <div className="card">
          {payload ? (
            <FieldList fields={fields} payload={payload} changes={edits?.members} />
          ) : (
            <Notice>The content has been erased, so it cannot be shown for any point in time.</Notice>
          )}
        </div>
      </Section>
      <Section title="State">
        <div className="card">
          <Facts
            facts={[
              ['Status', <Status>{review.decision ?? review.status}</Status>],
              [
                'Answered',
                pending_decision && (
                  <Badge tone="warn">{inWords(pending_decision.decision)}, not yet final</Badge>
                ),
              ],
              ['Authorized', review.authorized ? 'Yes' : 'No'],
              ['Closed as', review.closed_reason && inWords(review.closed_reason)],
              ['Version', review.current_version],
              ['Template', review.template_slug],
              ['Priority', inWords(review.priority)],
              ['Submitted by', text(review.created_by)],
              ['Assignee', text(review.assignee)],
              ['Claimed by', text(review.claimed_by)],
              [
                'Decided by',
                text(review.decided_by_verified === false ? `${decided_by} (as a key claims)` : decided_by),
              ],
              ['Feedback', review.feedback && <Prose>{review.feedback}</Prose>],
              ['Reasons', !!review.rejection_reasons?.length && <Tags>{review.rejection_reasons}</Tags>],
              ['Digest', review.approved_digest && <code>{review.approved_digest}</code>],
            ]}
          />
        </div>
      </Section>
    </div>
  );
}
