import { QueryClientProvider } from '@tanstack/react-query';
import { SearchX } from 'lucide-react';
import { lazy, Suspense } from 'react';
import type { ReactNode } from 'react';
import { Link, Redirect, Route, Router, Switch, useLocation } from 'wouter';
import { BASE_PATH, queryClient } from '../api/index.js';
import { consolePages } from '../console/index.js';
import { QueuePage } from '../queue/queue-page.js';
import { usePlace } from '../queue/queue.js';
import { SessionContext, useSessionQuery } from '../session/session.js';
import { EmptyState, Loaded, Toasts } from '../ui/index.js';
import { CrashGuard } from './crash-guard.js';
import { Layout } from './layout.js';
import { Page } from './page.js';
import { unlessUnsaved } from './unsaved.js';

const SignInPage = lazy(() => import('../session/sign-in-page.js'));
const SignerPage = lazy(() => import('../signer/signer-page.js'));
const WelcomePage = lazy(() => import('../session/welcome-page.js'));

function ToSignIn(): ReactNode {
  const next = useLocation()[0] + location.search;
  return <Redirect to={next === '/' ? '/sign-in' : `/sign-in?${new URLSearchParams({ next })}`} replace />;
}

function NotFound(): ReactNode {
  return (
    <Page title="Not found">
      <EmptyState icon={SearchX} title="There is no such page">
        <Link href="/">Go to the inbox</Link>
      </EmptyState>
    </Page>
  );
}

/** One route for a tray and its reviews, so that the list stays as it is while they are opened. */
function Reviewing(): ReactNode {
  const { tray, ...place } = usePlace();
  return tray ? <QueuePage key={tray} place={{ tray, ...place }} /> : <NotFound />;
}

function SignedIn(): ReactNode {
  return (
    <Loaded query={useSessionQuery()}>
      {(session) =>
        session ? (
          <SessionContext value={session}>
            <Layout>
              <Switch>
                {consolePages.routes.map(({ path, page: Content }) => (
                  <Route key={path} path={path}>
                    <Content />
                  </Route>
                ))}
                <Route component={Reviewing} />
              </Switch>
            </Layout>
          </SessionContext>
        ) : (
          <ToSignIn />
        )
      }
    </Loaded>
  );
}

export function App(): ReactNode {
  return (
    <QueryClientProvider client={queryClient}>
      <Router base={BASE_PATH} aroundNav={unlessUnsaved}>
        <CrashGuard>
          <Suspense>
            <Switch>
              <Route path="/sign-in" component={SignInPage} />
              <Route path="/welcome" component={WelcomePage} />
              <Route path="/r/:token" component={SignerPage} />
              <Route component={SignedIn} />
            </Switch>
          </Suspense>
        </CrashGuard>
        <Toasts />
      </Router>
    </QueryClientProvider>
  );
}
