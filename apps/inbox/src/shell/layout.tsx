import { Suspense } from 'react';
import type { ReactNode } from 'react';
import { useLiveUpdates } from '../api/live.js';
import { undo } from '../review/answering.js';
import { useSession } from '../session/session.js';
import { Loading, Modal, useShortcut, useStore } from '../ui/index.js';
import { drawerOpen } from './page.js';
import { ShortcutsDialog } from './shortcuts-dialog.js';
import { Sidebar } from './sidebar.js';

export function Layout({ children }: { children: ReactNode }): ReactNode {
  const { connected } = useLiveUpdates(useSession().project.id);
  useShortcut('z', () => void undo());
  return (
    <div className="layout">
      <button type="button" className="button skip" onClick={() => document.querySelector('main')?.focus()}>
        Skip to content
      </button>
      <Sidebar connected={connected} />
      {useStore(drawerOpen) && (
        <Modal className="drawer" aria-label="Navigation" onClose={() => drawerOpen.set(false)}>
          <Sidebar connected={connected} />
        </Modal>
      )}
      <main tabIndex={-1}>
        <Suspense fallback={<Loading />}>{children}</Suspense>
      </main>
      <ShortcutsDialog />
    </div>
  );
}
