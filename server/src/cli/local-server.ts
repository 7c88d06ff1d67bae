// Servers can share a data folder, so each announces itself in a file of its own: server.json, server.2.json and so
// on. One that is killed leaves its file behind, which is why a file counts only while its address answers.
import { once } from 'node:events';
import { readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { connect } from 'node:net';
import { join } from 'node:path';

/** How the command line on the server's machine reaches it. The token is good only for the process at `url`. */
export interface LocalServer {
  url: string;
  token: string;
}

const FILE_NAME = /^server(\.\d+)?\.json$/;
const CONNECT_TIMEOUT_MS = 2000;

/** The servers that run from this data folder. None, too, when the folder is someone else's. */
export async function findLocalServers(dataDir: string): Promise<LocalServer[]> {
  return (await readAnnouncements(dataDir)).flatMap(({ running }) => running ?? []);
}

/** Returns how to take the announcement back. Servers that start together must call it one at a time. */
export async function announceLocalServer(
  dataDir: string,
  server: LocalServer,
): Promise<() => Promise<void>> {
  const taken = new Set<string>();
  for (const { file, running } of await readAnnouncements(dataDir)) {
    // What answers at this server's own address is this server.
    if (running && running.url !== server.url) taken.add(file);
    else await rm(file, { force: true });
  }
  let file = join(dataDir, 'server.json');
  for (let place = 2; taken.has(file); place++) file = join(dataDir, `server.${place}.json`);
  await writeFile(file, JSON.stringify(server), { mode: 0o600 });
  return () => rm(file, { force: true });
}

async function readAnnouncements(dataDir: string): Promise<{ file: string; running?: LocalServer }[]> {
  const names = (await readdir(dataDir).catch(() => [])).filter((name) => FILE_NAME.test(name));
  const files = names.sort((a, b) => a.length - b.length).map((name) => join(dataDir, name));
  return Promise.all(
    files.map(async (file) => ({ file, running: await reach(file).catch(() => undefined) })),
  );
}

async function reach(file: string): Promise<LocalServer> {
  const server = JSON.parse(await readFile(file, 'utf8')) as LocalServer;
  const { hostname, port } = new URL(server.url);
  const socket = connect({ host: hostname.replaceAll(/[[\]]/g, ''), port: Number(port || 80) });
  await once(socket, 'connect', { signal: AbortSignal.timeout(CONNECT_TIMEOUT_MS) }).finally(() =>
    socket.destroy(),
  );
  return server;
}
