import { execFile } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import lockfile from 'proper-lockfile';

export const run = promisify(execFile);
export const isRoot = process.getuid?.() === 0;

const DEBIAN_POSTGRES = '/usr/lib/postgresql';

// A policy-rc.d that answers 101 is Debian's way to stop a package from starting its service.
// SYSTEMD_OFFLINE does the same under systemd when the machine already has a policy of its own.
const INSTALL_SCRIPT = `
set -e
policy=/usr/sbin/policy-rc.d
if [ ! -e $policy ]; then
  trap 'rm -f $policy' EXIT
  trap 'exit 1' HUP INT TERM
  printf '#!/bin/sh\\nexit 101\\n' > $policy
  chmod 755 $policy
fi
export DEBIAN_FRONTEND=noninteractive SYSTEMD_OFFLINE=1
install() { apt-get install -qq -y --no-install-recommends -o DPkg::Lock::Timeout=300 "$1"; }
install "$1" || { apt-get update -qq; install "$1"; }
`;

/** The path of a program, after installing its Debian package if it is missing and we are allowed to. */
export async function ensureProgram(binary: string, debianPackage: string): Promise<string> {
  const present = findProgram(binary);
  if (present) return present;

  const release = await lockfile.lock(join(tmpdir(), 'countersign-install'), {
    realpath: false,
    stale: 60_000,
    retries: { retries: 2400, factor: 1, minTimeout: 250 },
  });
  try {
    // Another worker may have installed it while this one waited.
    if (!findProgram(binary)) await install(debianPackage);
    const installed = findProgram(binary);
    if (!installed) throw new Error(`The package ${debianPackage} did not provide it.`);
    return installed;
  } catch (cause) {
    throw new Error(
      `The tests need ${binary} and could not install it. Put it on PATH, or run:\n` +
        `  sudo apt-get update && sudo apt-get install -y ${debianPackage}`,
      { cause },
    );
  } finally {
    await release();
  }
}

async function install(debianPackage: string): Promise<void> {
  const script = ['-c', INSTALL_SCRIPT, 'sh', debianPackage];
  await (isRoot ? run('sh', script) : run('sudo', ['--non-interactive', 'sh', ...script]));
}

function findProgram(binary: string): string | undefined {
  // Debian keeps servers off an ordinary user's PATH.
  const folders = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin', ...postgresFolders()];
  return folders.map((folder) => join(folder, binary)).find((path) => existsSync(path));
}

function postgresFolders(): string[] {
  const versions = existsSync(DEBIAN_POSTGRES) ? readdirSync(DEBIAN_POSTGRES) : [];
  return versions.sort((a, b) => Number(b) - Number(a)).map((major) => join(DEBIAN_POSTGRES, major, 'bin'));
}
