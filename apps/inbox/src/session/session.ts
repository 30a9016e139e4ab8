import type { Role, Scope } from '@countersign/contracts';
import { useQuery } from '@tanstack/react-query';
import type { UseQueryResult } from '@tanstack/react-query';
import { createContext, use } from 'react';
import { api, ApiError, SESSION_KEY } from '../api/index.js';

export interface Session {
  person: { id: string; email: string; name: string | null };
  project: { id: string; name: string };
  projects: { id: string; name: string }[];
  role: Role;
  scopes: Scope[];
}

export const SessionContext = createContext<Session | null>(null);

/** Null when nobody is signed in. */
export function useSessionQuery(): UseQueryResult<Session | null> {
  return useQuery({
    queryKey: SESSION_KEY,
    queryFn: () =>
      api.get<Session>('/auth/session').catch((error: unknown) => {
        if (error instanceof ApiError && error.status === 401) return null;
        throw error;
      }),
  });
}

export function useSession(): Session & { may: (scope: Scope) => boolean } {
  const session = use(SessionContext);
  if (!session) throw new Error('useSession is for pages behind sign-in.');
  return { ...session, may: (scope) => session.scopes.includes(scope) || session.scopes.includes('admin') };
}
