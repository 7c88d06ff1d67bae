import { AppError } from '../../platform/errors.ts';

export const EXIT = {
  failed: 1,
  usage: 2,
  cancelled: 3,
  unreachable: 4,
  denied: 5,
  changes: 6,
  interrupted: 130,
} as const;

const EXIT_BY_CODE: Record<string, number> = {
  usage: EXIT.usage,
  unreachable: EXIT.unreachable,
  unauthenticated: EXIT.denied,
  forbidden: EXIT.denied,
  interrupted: EXIT.interrupted,
};

export function exitCodeOf({ code }: AppError): number {
  return EXIT_BY_CODE[code] ?? EXIT.failed;
}

export function usageError(message: string): AppError {
  return new AppError('usage', message);
}
