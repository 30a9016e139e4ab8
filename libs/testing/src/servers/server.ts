/** A real server on loopback. Its URL stays the same for life. */
export interface TestServer {
  url: string;
  /** Shuts down for good and deletes the data. */
  stop(): Promise<void>;
  /** Ends the server with no chance to save anything, and leaves it down until `restart`. */
  crash(): Promise<void>;
  /** Shuts down cleanly if running, then starts on the same data and waits until it answers. */
  restart(): Promise<void>;
}

/** Where a server runs: a local process or a container. */
export interface Host {
  /** Starts the server, on empty data the first time and after `erase`. */
  start(): Promise<void>;
  /** Signals the server, if it is running, and waits for it to end. */
  end(signal: NodeJS.Signals): Promise<void>;
  /** Deletes the data of a server that has ended. */
  erase(): Promise<void>;
  /** The end of the server's output, to explain a failed start. */
  output(): string;
}

export interface ServerKind {
  cleanSignal: NodeJS.Signals;
  crashSignal: NodeJS.Signals;
  /** Resolves once the server at `url` answers. */
  ready(url: string): Promise<unknown>;
}

export async function startServer(url: string, host: Host, kind: ServerKind): Promise<TestServer> {
  const crash = (): Promise<void> => host.end(kind.crashSignal);
  const restart = async (): Promise<void> => {
    await host.end(kind.cleanSignal);
    await host.start();
    try {
      await kind.ready(url);
    } catch (cause) {
      await crash();
      throw new Error(`The server at ${url} did not start. It printed:\n${host.output()}`, { cause });
    }
  };
  const stop = async (): Promise<void> => {
    await crash();
    await host.erase();
  };
  await restart();
  return { url, stop, crash, restart };
}

const KEPT_OUTPUT = 4000;

export function appendOutput(output: string, chunk: Buffer | string): string {
  return (output + chunk.toString()).slice(-KEPT_OUTPUT);
}
