import { z } from 'zod';
import { durationMs, durationSchema } from '../../platform/duration.ts';
import { AppError } from '../../platform/errors.ts';
import { asText, type Json, parseJson } from '../../platform/json.ts';
import type { HttpResponse, OutgoingHttp } from '../outgoing/http.ts';
import { defineTool, type Tool } from '../tool.ts';

const METHODS = ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE'] as const;
const MAX_TIMEOUT_MS = durationMs('1h');
const ERROR_EXCERPT_CHARS = 500;
/** The host must end before any template starts: `https://a.example{{ x }}` could become `a.example.evil`. */
const LITERAL_HOST = /^\s*https?:\/\/[^/?#{}\s\\]+([/?#]|\s*$)/i;

const upperCase = (value: unknown): unknown => (typeof value === 'string' ? value.toUpperCase() : value);

const parameters = z.strictObject({
  url: z.string().describe('An http:// or https:// address.'),
  method: z.preprocess(upperCase, z.enum(METHODS)).optional().describe('GET by default.'),
  headers: z
    .record(z.string(), z.union([z.string(), z.number(), z.boolean()]))
    .optional()
    .describe('Header names and values.'),
  body: z.unknown().optional().describe('Text is sent as it is, and anything else as JSON.'),
  timeout: durationSchema.optional().describe('How long to wait; 30s by default, and at most 1h.'),
  allowErrorStatus: z.boolean().optional().describe('Returns a status of 400 or more instead of failing.'),
});

const TO_THE_HOST = { url: 'machine', headers: 'machine', body: 'machine' } as const;

function hasLiteralHost(url: unknown): boolean {
  return typeof url === 'string' && LITERAL_HOST.test(url);
}

function onlyReads(method: unknown = 'GET'): boolean {
  return upperCase(method) === 'GET' || upperCase(method) === 'HEAD';
}

export function createHttpRequestTool(http: OutgoingHttp): Tool {
  return defineTool({
    name: 'http_request',
    description:
      'Makes an HTTP request, and returns its `status`, `headers` and `body`. A JSON body is parsed.',
    parameters,
    isRepeatable: ({ method }) => onlyReads(method),
    beginsOwnEffect: true,
    effectDependsOnArguments: true,
    secretArguments: ({ url }) => (hasLiteralHost(url) ? ['headers', 'body'] : []),
    destinations: ({ url }) => (hasLiteralHost(url) ? TO_THE_HOST : {}),
    async execute({ url, method, headers = {}, body, timeout, allowErrorStatus }, context) {
      const hasBody = body != null && body !== '';
      if (hasBody && onlyReads(method)) {
        throw new AppError('invalid_arguments', 'A request with a body needs a `method` such as POST.');
      }
      const response = await context.journal.call(() =>
        http.request({
          url,
          method,
          headers: {
            ...(hasBody && typeof body !== 'string' && { 'content-type': 'application/json' }),
            ...Object.fromEntries(
              Object.entries(headers).map(([name, value]) => [name.toLowerCase(), `${value}`]),
            ),
          },
          body: hasBody ? asText(body as Json) : undefined,
          timeoutMs: timeout ? Math.min(durationMs(timeout), MAX_TIMEOUT_MS) : undefined,
          signal: context.signal,
          carriesSecrets: context.carriesSecrets,
          beforeSending: onlyReads(method) ? undefined : () => context.journal.beginEffect(),
        }),
      );
      if (response.status >= 400 && !allowErrorStatus) {
        // Masked before it is cut, because half a secret would not be recognised.
        const excerpt = context.masker.text(response.body).slice(0, ERROR_EXCERPT_CHARS);
        throw new AppError(
          'http_status',
          `${new URL(url).host} answered ${response.status}. ${excerpt}`.trim(),
        );
      }
      return { ...response, body: parsedBody(response) };
    },
  });
}

function parsedBody({ headers, body }: HttpResponse): Json {
  try {
    return /[/+]json\b/i.test(headers['content-type'] ?? '') ? parseJson(body) : body;
  } catch {
    return body;
  }
}
