import type { Page } from '@countersign/contracts';
import { useInfiniteQuery } from '@tanstack/react-query';
import { Trash2 } from 'lucide-react';
import { Suspense, useRef } from 'react';
import type { ReactNode } from 'react';
import { api, useApi, useCommand } from '../api/index.js';
import { consolePages } from '../console/index.js';
import { Prose, Text } from '../content/text.js';
import { DeliveryList } from '../deliveries/delivery-list.js';
import type { Delivery } from '../deliveries/delivery.js';
import { useSession } from '../session/session.js';
import { Section } from '../shell/page.js';
import {
  Avatar,
  Button,
  ErrorNotice,
  IconButton,
  RelativeTime,
  submitOnModEnter,
  TextArea,
  useShortcut,
} from '../ui/index.js';
import type { Form } from './form.js';
import type { Review } from './review.js';
import { nameOf } from './standing.js';

interface Note {
  id: string;
  author_id: string;
  author_display_fallback: string;
  body: string;
  created_at: string;
}

function CommentForm({ review, form: { draft, change } }: { review: Review; form: Form }): ReactNode {
  const input = useRef<HTMLTextAreaElement>(null);
  useShortcut('m', () => input.current?.focus());
  const post = useCommand(
    () =>
      api.post('/notes', {
        body: draft.comment,
        attachments: [{ target_kind: 'review', target_id: review.id }],
      }),
    { onSuccess: () => change({ comment: '' }) },
  );
  const ready = draft.comment.trim() !== '' && !post.isPending;
  return (
    <form
      className="field comment-form"
      onKeyDown={submitOnModEnter}
      onSubmit={(event) => {
        event.preventDefault();
        if (ready) post.mutate();
      }}
    >
      <TextArea
        ref={input}
        aria-label="Comment"
        placeholder="Leave a comment…"
        maxLength={20_000}
        value={draft.comment}
        onChange={({ target }) => change({ comment: target.value })}
      />
      {draft.comment && (
        <Button type="submit" disabled={!ready}>
          Comment
        </Button>
      )}
    </form>
  );
}

export function Activity({ review, form }: { review: Review; form: Form }): ReactNode {
  const { person, may } = useSession();
  const notes = useInfiniteQuery({
    queryKey: ['comments', review.id],
    queryFn: ({ pageParam: cursor, signal }) =>
      api.get<Page<Note>>(
        '/notes',
        { attached_to_kind: 'review', attached_to_id: review.id, cursor },
        signal,
      ),
    initialPageParam: '',
    getNextPageParam: (page) => page.next_cursor,
    meta: { follows: ['note'] },
  });
  const remove = useCommand((id: string) => api.delete(`/notes/${id}`));
  const comments = (notes.data?.pages ?? [])
    .flatMap(({ items }) => items)
    .map((note) => ({
      key: note.id,
      at: note.created_at,
      actor: note.author_display_fallback,
      did: 'commented',
      said: note.body,
      own: note.author_id === person.id,
    }));
  const events = review.timeline.map((entry) => ({ ...entry, key: String(entry.position), own: false }));
  const { ReviewHistory } = consolePages;
  return (
    <Section
      title="Activity"
      actions={<Suspense>{ReviewHistory && <ReviewHistory reviewId={review.id} />}</Suspense>}
    >
      <ErrorNotice error={notes.error} />
      {notes.hasNextPage && <Button onClick={() => void notes.fetchNextPage()}>Show earlier comments</Button>}
      <ol className="plain-list timeline">
        {[...events, ...comments]
          .sort((left, right) => left.at.localeCompare(right.at))
          .map(({ key, at, actor, did, said, own }) => (
            <li key={key}>
              <Avatar name={nameOf(actor)} />
              <div className="grow">
                <p className="muted">
                  <strong>
                    <Text>{nameOf(actor)}</Text>
                  </strong>{' '}
                  <Text>{did}</Text> · <RelativeTime at={at} />
                </p>
                {said && <Prose>{said}</Prose>}
              </div>
              {own && (
                <IconButton
                  compact
                  icon={Trash2}
                  label="Delete your comment"
                  onClick={() => remove.mutate(key)}
                />
              )}
            </li>
          ))}
      </ol>
      {may('notes:write') && review.payload && review.template?.allow_notes !== false && (
        <CommentForm review={review} form={form} />
      )}
    </Section>
  );
}

export function Deliveries({ review: { id, chain_run_id } }: { review: Review }): ReactNode {
  const params = { limit: 100, ...(chain_run_id ? { run_id: chain_run_id } : { review_id: id }) };
  const { data, error } = useApi<Page<Delivery>>('/webhooks/deliveries', { params, follows: ['delivery'] });
  if (!error && !data?.items.length) return null;
  return (
    <Section title="Deliveries" description={data?.has_more && `The latest 100 of ${data.total}.`}>
      {data ? <DeliveryList deliveries={data.items} /> : <p className="muted">{error?.message}</p>}
    </Section>
  );
}
