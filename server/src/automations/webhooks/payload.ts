// A webhook's body as the value that templates read.
import { isUtf8 } from 'node:buffer';
import { parse as parseForm } from 'node:querystring';
import { promisify } from 'node:util';
import { brotliDecompress, unzip, zstdDecompress } from 'node:zlib';
import { AppError, messageOf } from '../../platform/errors.ts';
import { type Json, type JsonObject, parseJson } from '../../platform/json.ts';
import type { Headers } from './senders.ts';

/** The limit on any request's body holds once it is unpacked, too. */
const MAX_UNPACKED_BYTES = 5 * 1024 * 1024;

const UNPACKERS = new Map<string, (body: Buffer, limit: { maxOutputLength: number }) => Promise<Buffer>>([
  ['gzip', promisify(unzip)],
  ['x-gzip', promisify(unzip)],
  ['deflate', promisify(unzip)],
  ['br', promisify(brotliDecompress)],
  ['zstd', promisify(zstdDecompress)],
]);

const JSON_LINES = /ndjson|jsonl|json-?lines/i;

/** JSON whatever its label, because `curl -d` calls everything a form. What has no structure arrives as text. */
export async function payloadOf(headers: Headers, packed: Buffer): Promise<Json> {
  const body = await unpacked(packed, headers['content-encoding']);
  const type = headers['content-type'] ?? '';
  if (/^multipart\/form-data/i.test(type)) return unwrapped(await multipartFields(body, type));
  const decoder = decoderFor(type, body);
  const text = decoder.decode(body);
  if (text.trim() === '') return null;
  try {
    return JSON_LINES.test(type)
      ? text.split('\n').flatMap((line) => (line.trim() ? [parseJson(line)] : []))
      : parseJson(text);
  } catch (error) {
    if (/json/i.test(type)) throw new AppError('invalid_json', `The body is not JSON: ${messageOf(error)}`);
    return /urlencoded/i.test(type) && text.includes('=') ? unwrapped(formFields(body, decoder)) : text;
  }
}

async function unpacked(body: Buffer, encoding = 'identity'): Promise<Buffer> {
  if (encoding.toLowerCase() === 'identity') return body;
  const unpack = UNPACKERS.get(encoding.toLowerCase());
  if (!unpack)
    throw unsupported('Send the body with no Content-Encoding, or with gzip, deflate, br or zstd.');
  try {
    return await unpack(body, { maxOutputLength: MAX_UNPACKED_BYTES });
  } catch (error) {
    throw error instanceof RangeError
      ? new AppError('request_too_large', 'Unpacked, the body is larger than 5 MB. Send less at a time.')
      : new AppError('invalid_request', `The body is not valid ${encoding}: ${messageOf(error)}.`);
  }
}

/** A byte-order mark outranks the label. Windows PowerShell saves files as UTF-16, and `curl -d @file` sends them so. */
function decoderFor(type: string, body: Buffer): TextDecoder {
  const mark = /^(efbbbf|fffe|feff)/.exec(body.toString('hex', 0, 3))?.[0];
  const marked = mark && { efbbbf: 'utf-8', fffe: 'utf-16le', feff: 'utf-16be' }[mark];
  const charset = marked ?? /;\s*charset="?([^";\s]+)/i.exec(type)?.[1] ?? 'utf-8';
  try {
    return new TextDecoder(charset);
  } catch {
    throw unsupported(`The charset "${charset}" is not known. Send UTF-8.`);
  }
}

/** A name that is repeated gives a list. Escapes stand for bytes in the body's own charset. */
function formFields(body: Buffer, decoder: TextDecoder): JsonObject {
  const byteOf = (_escape: string, hex: string) => String.fromCodePoint(Number.parseInt(hex, 16));
  const decode = (field: string) =>
    decoder.decode(Buffer.from(field.replaceAll(/%([\da-f]{2})/gi, byteOf), 'latin1'));
  const text = body.toString('latin1').replace(/\r?\n$/, '');
  return { ...parseForm(text, '&', '=', { maxKeys: 0, decodeURIComponent: decode }) } as JsonObject;
}

async function multipartFields(body: Buffer, type: string): Promise<JsonObject> {
  const form = await new Response(new Uint8Array(body), { headers: { 'content-type': type } })
    .formData()
    .catch(() => {
      throw new AppError(
        'invalid_request',
        'The body is not the multipart form that its Content-Type describes.',
      );
    });
  const fields: [string, Json][] = [];
  for (const [name, entries] of Map.groupBy(form, ([name]) => name)) {
    const values = await Promise.all(
      entries.map(async ([, value]) => (typeof value === 'string' ? value : fileOf(value))),
    );
    fields.push([name, values.length === 1 ? (values[0] as Json) : values]);
  }
  return Object.fromEntries(fields);
}

async function fileOf(file: File): Promise<Json> {
  const bytes = Buffer.from(await file.arrayBuffer());
  const content: JsonObject = isUtf8(bytes)
    ? { text: bytes.toString() }
    : { base64: bytes.toString('base64') };
  return { name: file.name, type: file.type, ...content };
}

/** GitHub and Gitea can send their JSON as a form's only field. A workflow gets the same payload either way. */
function unwrapped(fields: JsonObject): Json {
  const { payload } = fields;
  if (typeof payload !== 'string' || !/^\s*[[{]/.test(payload) || Object.keys(fields).length > 1)
    return fields;
  try {
    return parseJson(payload);
  } catch {
    return fields;
  }
}

function unsupported(message: string): AppError {
  return new AppError('unsupported_encoding', message, { status: 415 });
}
