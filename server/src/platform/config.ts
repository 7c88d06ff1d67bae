/** Everything a process is told from outside. The CLI builds it from arguments and the environment. */
export interface Config {
  databaseUrl: string;
  dataDir: string;
  /** Where the embedded Postgres keeps its files. Left out for any other Postgres. */
  databaseFolder?: string;
  /** New work stops when that folder's disk has less free. */
  minFreeMb?: number;
  /** How large another Postgres lets the database grow. */
  databaseRoomGb?: number;
  /** How long a warning that may pass by itself must last before people are told, and any must be over before it ends. */
  alarmPatienceMs?: number;
  host: string;
  port: number;
  /** The address that people reach the app at, when a proxy stands in front of it. */
  publicUrl?: string;
  /** Whether to take callers' addresses from the X-Forwarded-For header that the proxy adds. */
  trustProxy?: boolean;
  secretKey?: string;
  adminToken?: string;
  /** An admin token that lasts as long as this process, for the command line on the same machine. */
  localToken?: string;
  /** How many GraphQL operations a second one person may send to this server. */
  rateLimit?: number;
  /** Private hosts that outgoing HTTP may reach. */
  allowHosts: string[];
  /** How many runs one worker holds at a time. */
  workerSlots: number;
  /** The most outside calls that one worker makes at a time, if it has the descriptors for them. */
  workerCalls?: number;
  /** With LISTEN/NOTIFY off, polling alone carries every change. */
  notifications: boolean;
  pollIntervalMs: number;
  /** The text of the `--config` file. */
  firstBootDocument?: string;
  /** Set for `watchbill worker`, which leaves first boot to the server and its `--config`. */
  workerOnly?: boolean;
  logLevel: string;
}

/** The address of a page of the app. */
export function linkTo({ host, port, publicUrl }: Config, path: string): string {
  return new URL(path, publicUrl ?? `http://${host.includes(':') ? `[${host}]` : host}:${port}`).href;
}
