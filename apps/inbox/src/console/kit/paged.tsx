import type { Page } from '@countersign/contracts';
import { keepPreviousData, useInfiniteQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '../../api/index.js';
import type { Params } from '../../api/index.js';
import { Button, ErrorNotice, Loaded } from '../../ui/index.js';
import { formatCount } from './format.js';

interface PagedProps<Item> {
  path: string;
  params?: Params;
  follows?: readonly string[];
  empty: ReactNode;
  children: (items: Item[]) => ReactNode;
}

/** A list that grows a page at a time. While a new filter loads, the last result stays in place. */
export function Paged<Item>({ path, params, follows, empty, children }: PagedProps<Item>): ReactNode {
  const query = useInfiniteQuery({
    queryKey: ['paged', path, params],
    queryFn: ({ pageParam, signal }) => api.get<Page<Item>>(path, { ...params, ...pageParam }, signal),
    initialPageParam: {},
    getNextPageParam: ({ has_more, next_cursor }, pages): Params | undefined => {
      if (!has_more) return undefined;
      // A ranking has no cursor.
      return next_cursor ? { cursor: next_cursor } : { offset: pages.flatMap(({ items }) => items).length };
    },
    placeholderData: keepPreviousData,
    meta: { follows },
  });
  return (
    <Loaded query={query}>
      {({ pages }) => {
        const items = pages.flatMap((page) => page.items);
        const [first] = pages;
        if (!first || items.length === 0) return empty;
        return (
          <div className="stack" aria-busy={query.isPlaceholderData}>
            {children(items)}
            <ErrorNotice error={query.error} />
            {query.hasNextPage && (
              <div className="row">
                <Button onClick={() => void query.fetchNextPage()}>Show more</Button>
                <span className="muted small">
                  {formatCount(items.length)} of {first.total_capped && 'more than '}
                  {formatCount(first.total)}
                </span>
              </div>
            )}
          </div>
        );
      }}
    </Loaded>
  );
}
