/** Everything a process is told from outside. The CLI builds it from arguments and the environment. */
export interface Config {
  databaseUrl: string;
  dataDir: string;
  host: string;
  port: number;
  /** The address that people reach the app at, when a proxy stands in front of it. */
  publicUrl?: string;
  secretKey?: string;
  adminToken?: string;
  /** Private hosts that outgoing HTTP may reach. */
  allowHosts: string[];
  /** How many runs one worker holds at a time. */
  workerSlots: number;
  /** With LISTEN/NOTIFY off, as behind a transaction pooler, polling alone carries every change. */
  notifications: boolean;
  pollIntervalMs: number;
  /** The text of the `--config` file. */
  firstBootDocument?: string;
  logLevel: string;
}
