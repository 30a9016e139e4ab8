import type { QueuePage, QueueRow, Tray } from '@countersign/contracts';
import { keepPreviousData, useInfiniteQuery } from '@tanstack/react-query';
import type { InfiniteData } from '@tanstack/react-query';
import { Archive, Hourglass, Inbox } from 'lucide-react';
import { useMemo } from 'react';
import { useLocation, useSearchParams } from 'wouter';
import { api, queryClient } from '../api/index.js';

export const TRAYS = {
  todo: { href: '/', label: 'Inbox', icon: Inbox },
  waiting: { href: '/waiting', label: 'Waiting', icon: Hourglass },
  history: { href: '/history', label: 'History', icon: Archive },
} as const;

const FILTERS = ['who', 'priority', 'template', 'outcome', 'search'] as const;
export type Filters = Partial<Record<(typeof FILTERS)[number], string>>;

const PAGE_SIZE = 50;

/** Where the reviewer is. All of it lives in the address, so a reload or a shared link shows the same. */
export interface Place {
  /** Undefined on any other page. */
  tray?: Tray;
  filters: Filters;
  reviewId?: string;
}

export function usePlace(): Place {
  const [path] = useLocation();
  const [params] = useSearchParams();
  const reviewId = /^\/reviews\/([^/]+)\/?$/.exec(path)?.[1];
  const trays = Object.keys(TRAYS) as Tray[];
  return {
    reviewId,
    tray: reviewId
      ? (trays.find((tray) => tray === params.get('tray')) ?? 'todo')
      : trays.find((tray) => TRAYS[tray].href === path),
    filters: Object.fromEntries(
      FILTERS.flatMap((name) => (params.get(name) ? [[name, params.get(name)]] : [])),
    ),
  };
}

export function hrefOf({ tray = 'todo', filters, reviewId }: Place): string {
  const entries = Object.entries({ tray: reviewId && tray !== 'todo' ? tray : '', ...filters }).filter(
    ([, value]) => value,
  );
  const query = new URLSearchParams(entries).toString();
  return `${reviewId ? `/reviews/${reviewId}` : TRAYS[tray].href}${query && `?${query}`}`;
}

export interface Queue {
  /** Undefined until the first page has come. */
  rows?: QueueRow[];
  /** Such as `12` or `10,000+`. */
  count?: string;
  error: Error | null;
  hasMore: boolean;
  /** The rows are still those of the filters before. */
  outdated: boolean;
  loadMore?: () => void;
  /** Drops pages far below this row, since every page that is kept is read again at each change. */
  keepUpTo: (index: number) => void;
}

type Pages = InfiniteData<QueuePage>;

export function useQueue(tray: Tray, filters: Filters): Queue {
  const queryKey = ['queue', tray, filters];
  const { data, error, hasNextPage, isFetchingNextPage, isPlaceholderData, fetchNextPage } = useInfiniteQuery(
    {
      queryKey,
      queryFn: ({ pageParam: cursor, signal }) =>
        api.get<QueuePage>('/inbox/queue', { tray, ...filters, limit: PAGE_SIZE, cursor }, signal),
      initialPageParam: '',
      getNextPageParam: (page) => page.next_cursor,
      placeholderData: keepPreviousData,
      gcTime: filters.search ? 0 : undefined,
      // A search may read every review, which is too much to repeat at each event.
      meta: { follows: filters.search ? [] : ['review'] },
    },
  );
  const rows = useMemo(() => data?.pages.flatMap(({ items }) => items), [data]);
  const first = data?.pages[0];
  const total = first?.total ?? rows?.length;
  return {
    rows,
    count: total
      ? `${total.toLocaleString()}${first?.total_capped || (first?.total === null && hasNextPage) ? '+' : ''}`
      : undefined,
    error,
    hasMore: hasNextPage,
    outdated: isPlaceholderData,
    loadMore:
      hasNextPage && !isFetchingNextPage && !isPlaceholderData && !error
        ? () => void fetchNextPage()
        : undefined,
    keepUpTo: (index) => {
      const kept = Math.floor(index / PAGE_SIZE) + 3;
      if (filters.search || isPlaceholderData || !data || data.pages.length <= kept) return;
      queryClient.setQueryData<Pages>(queryKey, {
        pages: data.pages.slice(0, kept),
        pageParams: data.pageParams.slice(0, kept),
      });
    },
  };
}

/** Takes an answered review off the inbox at once, ahead of the read that confirms it. */
export function dropFromInbox(id: string): void {
  queryClient.setQueriesData<Pages>(
    { queryKey: ['queue', 'todo'] },
    (data) =>
      data && {
        ...data,
        pages: data.pages.map((page) => ({ ...page, items: page.items.filter((row) => row.id !== id) })),
      },
  );
}

/** The next review that this person can decide: further down, or else the nearest above. */
export function nextToDecide(rows: QueueRow[], index: number, answeredId: string): QueueRow | undefined {
  const run = rows.find(({ id }) => id === answeredId)?.step?.run_id;
  const candidates = [...rows.slice(index), ...rows.slice(0, index).reverse()];
  return candidates.find(
    ({ id, can_decide, step }) => can_decide && id !== answeredId && !(run && step?.run_id === run),
  );
}
