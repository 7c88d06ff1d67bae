export interface Failure {
  code: string;
  message: string;
}

/** A refusal or failure meant for people: `code` is stable and lower-case, and the message says what to do. */
export class AppError extends Error implements Failure {
  readonly code: string;
  /** Sent to API clients beside the code. */
  readonly details: Record<string, unknown>;

  constructor(code: string, message: string, details: Record<string, unknown> = {}) {
    super(message);
    this.code = code;
    this.details = details;
  }
}

export function notFound(kind: string, name: string): AppError {
  return new AppError('not_found', `There is no ${kind} "${name}".`);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function failureOf(error: unknown): Failure {
  return { code: error instanceof AppError ? error.code : 'internal_error', message: messageOf(error) };
}
