/** The feed topics of runs. Every hint carries a run's id. */
export const TOPICS = {
  /** Created, or changed status. */
  runs: 'runs',
  waits: 'waits',
  locks: 'locks',
  ledger: 'ledger',
  signals: 'signals',
} as const;
