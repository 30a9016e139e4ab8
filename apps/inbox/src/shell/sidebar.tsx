import { WifiOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { consolePages } from '../console/index.js';
import { TRAYS, usePlace } from '../queue/queue.js';
import { useSession } from '../session/session.js';
import { Badge } from '../ui/index.js';
import { AccountMenu } from './account-menu.js';
import type { NavigationEntry } from './extension.js';
import logo from './logo.svg';
import { drawerOpen } from './page.js';

function Entry({ entry, current }: { entry: NavigationEntry; current: boolean }): ReactNode {
  return (
    <Link
      className="navigation-entry"
      href={entry.href}
      aria-current={current ? 'page' : undefined}
      onClick={() => drawerOpen.set(false)}
    >
      <entry.icon />
      <span className="grow truncate">{entry.label}</span>
    </Link>
  );
}

export function Sidebar({ connected }: { connected: boolean }): ReactNode {
  const { project, may } = useSession();
  const [location] = useLocation();
  const { tray } = usePlace();
  const groups = consolePages.navigation
    .map((group) => ({ ...group, entries: group.entries.filter(({ scope }) => !scope || may(scope)) }))
    .filter(({ entries }) => entries.length > 0);
  // The longest match, so that /settings does not light up beside /settings/keys.
  const current = groups
    .flatMap(({ entries }) => entries.map(({ href }) => href))
    .filter((href) => `${location}/`.startsWith(`${href}/`))
    .sort()
    .at(-1);
  return (
    <nav className="sidebar" aria-label="Main">
      <div className="brand row">
        <img src={logo} alt="Countersign" width={20} height={20} />
        <span className="truncate">{project.name}</span>
      </div>
      <div className="navigation">
        {Object.entries(TRAYS).map(([name, entry]) => (
          <Entry key={name} entry={entry} current={name === tray} />
        ))}
        {groups.map(({ label, entries }) => (
          <div key={label} role="group" aria-label={label}>
            <p className="navigation-label">{label}</p>
            {entries.map((entry) => (
              <Entry key={entry.href} entry={entry} current={entry.href === current} />
            ))}
          </div>
        ))}
      </div>
      <div role="status">
        {!connected && (
          <Badge tone="warn" icon={WifiOff}>
            Reconnecting…
          </Badge>
        )}
      </div>
      <AccountMenu />
    </nav>
  );
}
