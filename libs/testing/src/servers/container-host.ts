import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { StartedTestContainer } from 'testcontainers';
import { LOOPBACK } from '../ports.js';
import { appendOutput, type Host } from './server.js';

export interface Image {
  name: string;
  port: number;
  command: string[];
  environment?: Record<string, string>;
}

/** Whether a Docker engine on this machine answers. `TEST_SERVERS=local` says no without asking. */
export async function dockerAnswers(): Promise<boolean> {
  if (process.env.TEST_SERVERS === 'local') return false;
  // Testcontainers is slow to load, so look for a socket first. A remote engine cannot serve our loopback.
  const sockets = process.env.DOCKER_HOST
    ? [process.env.DOCKER_HOST.replace('unix://', '')]
    : [
        '/var/run/docker.sock',
        join(homedir(), '.docker/run/docker.sock'),
        join(process.env.XDG_RUNTIME_DIR ?? '/run', 'docker.sock'),
      ];
  if (!sockets.some((socket) => existsSync(socket))) return false;
  const { getContainerRuntimeClient } = await import('testcontainers');
  return getContainerRuntimeClient().then(
    () => true,
    () => false,
  );
}

export async function containerHost(image: Image, hostPort: number): Promise<Host> {
  const { GenericContainer, getContainerRuntimeClient } = await import('testcontainers');
  const engine = (await getContainerRuntimeClient()).container;
  let container: StartedTestContainer | undefined;
  let output = '';

  // These servers take no password, and Testcontainers would publish them on every interface.
  class LoopbackContainer extends GenericContainer {
    constructor() {
      super(image.name);
      this.withExposedPorts({ container: image.port, host: hostPort });
      this.hostConfig.PortBindings = {
        [`${image.port}/tcp`]: [{ HostIp: LOOPBACK, HostPort: String(hostPort) }],
      };
    }
  }

  return {
    async start() {
      if (container) return engine.start(engine.getById(container.getId()));
      container = await new LoopbackContainer()
        .withCommand(image.command)
        .withEnvironment(image.environment ?? {})
        .withLogConsumer((log) => log.on('data', (line: string) => (output = appendOutput(output, line))))
        .start();
    },
    async end(signal) {
      if (!container) return;
      const handle = engine.getById(container.getId());
      if (!(await handle.inspect()).State.Running) return;
      await handle.kill({ signal });
      await handle.wait();
    },
    async erase() {
      if (container) await engine.remove(engine.getById(container.getId()), { removeVolumes: true });
      container = undefined;
    },
    output: () => output,
  };
}
