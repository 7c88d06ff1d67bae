import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

/** How the command line on the server's machine reaches it. The token is good only for the process at `url`. */
export interface LocalServer {
  url: string;
  token: string;
}

const fileIn = (dataDir: string) => join(dataDir, 'server.json');

/** Undefined when no server has run here, or when the data folder is someone else's. */
export function readLocalServer(dataDir: string): Promise<LocalServer | undefined> {
  return readFile(fileIn(dataDir), 'utf8')
    .then((text) => JSON.parse(text) as LocalServer)
    .catch(() => undefined);
}

/** Returns how to take the announcement back. A server that started later keeps its own. */
export async function announceLocalServer(
  dataDir: string,
  server: LocalServer,
): Promise<() => Promise<void>> {
  await writeFile(fileIn(dataDir), JSON.stringify(server), { mode: 0o600 });
  return async () => {
    if ((await readLocalServer(dataDir))?.token === server.token) await rm(fileIn(dataDir), { force: true });
  };
}
