import { QueryCache, QueryClient, useMutation, useQuery } from '@tanstack/react-query';
import type { UseMutationResult, UseQueryResult } from '@tanstack/react-query';
import { toastError } from '../ui/toasts.js';
import { api, ApiError } from './client.js';
import type { Params } from './client.js';

declare module '@tanstack/react-query' {
  interface Register {
    /** `follows` lists the kinds of event (`delivery`) and the ids of streams that make a query stale. */
    queryMeta: { follows?: readonly string[] };
  }
}

export const SESSION_KEY = ['session'];

export const queryClient: QueryClient = new QueryClient({
  queryCache: new QueryCache({
    onError: (error) => {
      if (error instanceof ApiError && error.status === 401)
        void queryClient.invalidateQueries({ queryKey: SESSION_KEY });
    },
  }),
  defaultOptions: {
    queries: {
      staleTime: 10_000,
      retry: (failures, error) =>
        failures < 2 && error instanceof ApiError && (error.status === 0 || error.status >= 429),
    },
    // An answer given offline must fail now, not be sent by surprise later.
    mutations: { networkMode: 'always' },
  },
});

interface ApiOptions {
  params?: Params;
  follows?: readonly string[];
  enabled?: boolean;
  refetchInterval?: number;
}

/** A GET that the event stream keeps fresh. */
export function useApi<T>(path: string, { params, follows, ...rest }: ApiOptions = {}): UseQueryResult<T> {
  return useQuery({
    queryKey: [path, params],
    queryFn: ({ signal }) => api.get<T>(path, params, signal),
    meta: { follows },
    ...rest,
  });
}

interface CommandOptions<In, Out> {
  onSuccess?: (result: Out, input: In) => void;
  /** The caller shows `error` itself, as a dialog does. Otherwise it is a toast. */
  inlineError?: boolean;
}

/** A change. Whether or not it works, everything on screen is read again. */
export function useCommand<In = void, Out = unknown>(
  run: (input: In) => Promise<Out>,
  { onSuccess, inlineError }: CommandOptions<In, Out> = {},
): UseMutationResult<Out, Error, In> {
  return useMutation({
    mutationFn: run,
    onSuccess,
    onError: inlineError ? undefined : toastError,
    onSettled: () => void queryClient.invalidateQueries(),
  });
}
