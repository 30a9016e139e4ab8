import type { Role, Scope } from '@countersign/contracts';
import { useQuery } from '@tanstack/react-query';
import type { UseQueryResult } from '@tanstack/react-query';
import { createContext, use } from 'react';
import { api, ApiError, BASE_PATH, SESSION_KEY } from '../api/index.js';

export interface Session {
  person: { id: string; email: string; name: string | null };
  project: { id: string; slug: string; name: string };
  projects: { id: string; slug: string; name: string; role: Role }[];
  role: Role;
  scopes: Scope[];
  has_password: boolean;
}

export const SessionContext = createContext<Session | null>(null);

/** Null when nobody is signed in. */
export function useSessionQuery(): UseQueryResult<Session | null> {
  return useQuery({
    queryKey: SESSION_KEY,
    queryFn: () =>
      api.get<Session>('/auth/me').catch((error: unknown) => {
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

/** After a change of person or project. A fresh page keeps nothing that the last one read. */
export function enter(path = '/'): void {
  location.assign(BASE_PATH + path);
}
