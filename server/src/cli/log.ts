import { destination, type Logger, pino, stdTimeFunctions } from 'pino';

/** One JSON object a line, on stdout. */
export function createServerLog(level: string): Logger {
  return pino({
    level,
    timestamp: stdTimeFunctions.isoTime,
    formatters: { level: (label) => ({ level: label }) },
  });
}

/** For commands whose stdout is their answer. */
export function createCommandLog(): Logger {
  return pino({ level: 'warn' }, destination(process.stderr.fd));
}
