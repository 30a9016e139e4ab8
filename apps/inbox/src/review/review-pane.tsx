import { useQuery } from '@tanstack/react-query';
import { Route, SearchX } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import type { ReactNode } from 'react';
import { Prose, Text } from '../content/text.js';
import { useSession } from '../session/session.js';
import { useTitle } from '../shell/page.js';
import { EmptyState, Loading, Notice } from '../ui/index.js';
import { Activity, Deliveries } from './activity.js';
import { ChainProgress, hasTakenSeat, useChain } from './chain-progress.js';
import { useForm } from './form.js';
import { Handover } from './handover.js';
import { ProposalView } from './proposal-view.js';
import { ReviewBadges, ReviewFacts } from './review-facts.js';
import { ReviewFooter } from './review-footer.js';
import { isUndecided, reviewQuery } from './review.js';
import type { Review } from './review.js';
import { ActiveLink } from './share-dialog.js';
import { VersionChanges } from './version-changes.js';

interface PaneProps {
  /** The buttons that move through the queue. */
  navigation: ReactNode;
  onAnswered: () => void;
}

function OpenedReview({ review, navigation, onAnswered }: PaneProps & { review: Review }): ReactNode {
  const { id, status, current_version: version } = review;
  const { person, role } = useSession();
  const chain = useChain(review);
  const undecided = isUndecided(review);
  const barred =
    role === 'auditor'
      ? 'As an auditor you can read reviews, but not decide them.'
      : hasTakenSeat(chain, review, person.email)
        ? 'You have already voted in this step. Someone else must take this seat.'
        : review.barred;
  const form = useForm(
    id,
    review,
    undecided && !barred && (status === 'pending' || status === 'awaiting_external'),
  );
  const [lastRead] = useState(form.draft.version);
  const guidance = chain?.steps.find(({ step_number }) => step_number === review.chain_step_number)?.guidance;
  useTitle(review.title ?? undefined);

  // So that the arrow keys scroll it, and a screen reader says which review this is.
  const scroller = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!document.activeElement?.matches('[type="search"]')) scroller.current?.focus();
  }, []);

  return (
    <>
      <header className="bar">
        {navigation}
        <span className="grow truncate muted">{review.template && <Text>{review.template.name}</Text>}</span>
        {undecided && <Handover review={review} />}
      </header>
      <div
        ref={scroller}
        className="scroller"
        role="region"
        aria-label={`Review: ${review.title}`}
        tabIndex={0}
        onKeyDown={(event) => {
          if (
            event.key !== 'Escape' ||
            !(event.target as Element).matches('textarea, input, select') ||
            document.querySelector('dialog[open]')
          )
            return;
          event.preventDefault();
          scroller.current?.focus({ preventScroll: true });
        }}
      >
        <div className="review-body">
          <ProposalView
            proposal={review}
            form={form}
            decided={review.edited_payload}
            badges={<ReviewBadges review={review} />}
          >
            {guidance && (
              <Notice icon={Route}>
                <Prose>{guidance}</Prose>
              </Notice>
            )}
            {status === 'awaiting_external' && <ActiveLink id={id} />}
            {version > 1 && undecided && (
              <VersionChanges review={review} since={Math.min(lastRead, version - 1)} />
            )}
          </ProposalView>
          <aside aria-label="About this review">
            {chain && <ChainProgress chain={chain} review={review} />}
            <ReviewFacts review={review} />
          </aside>
          <div className="review-history">
            <Deliveries review={review} />
            <Activity review={review} form={form} />
          </div>
        </div>
      </div>
      <footer className="review-footer">
        <ReviewFooter {...{ review, form, barred, onAnswered }} />
      </footer>
    </>
  );
}

/** Give it a `key`: its state belongs to one review. */
export function ReviewPane({ id, ...props }: PaneProps & { id: string }): ReactNode {
  const { data, error } = useQuery(reviewQuery(id));
  return (
    <article className="page review">
      {data ? (
        <OpenedReview review={data} {...props} />
      ) : (
        <>
          <header className="bar">{props.navigation}</header>
          {error ? (
            <EmptyState icon={SearchX} title="This review cannot be shown">
              {error.message}
            </EmptyState>
          ) : (
            <Loading />
          )}
        </>
      )}
    </article>
  );
}
