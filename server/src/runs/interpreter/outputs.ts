import { LRUCache } from 'lru-cache';
import type { Database } from '../../platform/database.ts';
import { AppError } from '../../platform/errors.ts';
import { asText, type Json, parseJson } from '../../platform/json.ts';
import type { Keyring } from '../../vault/keyring.ts';
import { MASK, type Masker, type Secret } from '../../vault/masker.ts';
import { learnSecret, MAX_SECRET_OUTPUT_BYTES, shortFieldsOf } from '../../vault/secret-values.ts';
import { MAX_INLINE_LENGTH, type NodeState } from '../ledger/events.ts';
import type { Ledger } from '../ledger/ledger.ts';
import {
  bytesOf,
  type EventRef,
  mayNotify,
  outputBytes,
  type OutputRef,
  type Reading,
  READINGS,
  readOutput,
  type StoredOutput,
} from '../ledger/outputs.ts';
import { MAX_OUTPUT_BYTES } from '../node-kind.ts';
import type { NodeLog } from './node-log.ts';

/** What a template must know of a value that it reads, to tell where the value may go. */
export interface Marks {
  /** It has a secret in it. */
  secret?: boolean;
  /** The values inside a `secret: true` output that are too short to be masked until a template picks one out. */
  shortSecrets?: string[];
  /** A `*****` in it stands for something else. */
  masks?: boolean;
  /** Only its masked form is left. */
  lost?: boolean;
}

export interface TrueOutput extends Marks {
  value: Json;
}

/** An output that is ready to be written with its node's last event. */
export interface NewOutput {
  /** What the node's state gains, unless it is to be stored. */
  state?: Pick<NodeState, 'output' | 'stored' | 'outputDropped'>;
  /** For the event's own column. */
  text?: string;
  /** Set for an output to store. Its event has no seq yet. */
  toStore?: Omit<StoredOutput, keyof EventRef>;
  sealed?: { text: string; holdsTypedPassword: boolean };
  known?: TrueOutput;
}

/** What is sealed beside a masked output. A later run may not know its secrets, so they come along. */
export interface SealedOutput {
  value: Json;
  secrets: Secret[];
}

export interface Origin {
  /** The node says `secret: true`. */
  isSecret: boolean;
  /** It was made from masked text. */
  sawMasks: boolean;
  log: NodeLog | undefined;
}

/** Of every run in this process. A node most often reads what was made just before it. */
const recent = new LRUCache<string, TrueOutput>({ maxSize: 16 * 1024 * 1024 });

/** A held run's way to its outputs: it masks and seals new ones, and fetches the true values of stored ones. */
export class Outputs {
  readonly #db: Database;
  readonly #keyring: Keyring;
  readonly #ledger: Ledger;
  readonly #masker: Masker;

  constructor({ db, keyring }: { db: Database; keyring: Keyring }, ledger: Ledger, masker: Masker) {
    this.#db = db;
    this.#keyring = keyring;
    this.#ledger = ledger;
    this.#masker = masker;
  }

  /** For a value that a node made itself. */
  prepare(value: Json, { isSecret, sawMasks, log }: Origin): NewOutput {
    if (isSecret) return this.#wholeSecret(value);
    const secrets = this.#masker.secretsIn(value);
    const shown = secrets.length > 0 ? this.#masker.value(value) : value;
    const text = JSON.stringify(shown);
    // Parsing breaks a secret that is JSON into fields, none of which is known alone.
    const isStructure = /^[{[]/.test(text) && text.length <= MAX_SECRET_OUTPUT_BYTES;
    const parsed = isStructure
      ? this.#masker.secretsIn(text).filter((secret) => /^\s*[{[]/.test(secret.text))
      : [];
    if (parsed.length > 0) return this.#wholeSecret(value, parsed);
    const hasMasks = text.includes(MASK);
    if (!hasMasks && text.length <= MAX_INLINE_LENGTH) return { state: { output: value }, text };

    const bytes = outputBytes(value);
    if (bytes > MAX_OUTPUT_BYTES) return dropped('too_large');
    const masks = sawMasks && (secrets.length > 0 ? asText(value).includes(MASK) : hasMasks);
    const stdout = text.length > MAX_INLINE_LENGTH ? log?.loggedStdout() : undefined;
    const reading = stdout && readingOf(stdout.text, shown, text);
    return {
      text: reading ? undefined : text,
      toStore: {
        bytes,
        stdout: reading ? { path: stdout.path, after: stdout.after, reading } : undefined,
        sealed: secrets.length > 0 ? 'part' : undefined,
        masks: masks ? 'given' : undefined,
        mayNotify: mayNotify(text) || undefined,
      },
      sealed: secrets.length > 0 ? this.#sealed({ value, secrets }) : undefined,
      known: { value, secret: secrets.length > 0, masks },
    };
  }

  /** For an output that is made of children's, which are masked already. Its keys are names, and stay as they are. */
  gather(ref: OutputRef): NewOutput {
    if (!('parts' in ref) && ref.stored) return { state: { stored: ref.stored } };
    const text = JSON.stringify('parts' in ref ? ref : (ref.output ?? null));
    if (!('parts' in ref) && text.length <= MAX_INLINE_LENGTH) return { state: { output: ref.output }, text };
    const bytes = bytesOf(ref);
    if (bytes > MAX_OUTPUT_BYTES) return dropped('too_large');
    const asksForNotice =
      mayNotify(text) || ('parts' in ref && ref.parts.some((part) => part.stored?.mayNotify));
    return {
      text,
      toStore: { bytes, hasParts: 'parts' in ref || undefined, mayNotify: asksForNotice || undefined },
    };
  }

  /** Adds to the batch what must be written beside the event that has this seq. Gives what its state gains. */
  store({ state, toStore, sealed, known }: NewOutput, seq: number): NewOutput['state'] {
    if (!toStore) return state;
    const { runId, occurrenceId } = this.#ledger.hold;
    const stored = { runId, seq, ...toStore };
    if (sealed) {
      const erasedWith = sealed.holdsTypedPassword ? (occurrenceId ?? runId) : null;
      this.#ledger.addSealedOutput({ seq, sealed: sealed.text, erasedWith });
    }
    if (known) this.#cache(stored, known);
    return { stored };
  }

  /** The masker knows the secrets in it from then on. */
  async load(ref: OutputRef): Promise<TrueOutput> {
    const stored = 'parts' in ref ? undefined : ref.stored;
    const cached = stored && recent.get(this.#keyOf(stored));
    if (cached) return cached;
    // It may be this holder's own, and still on its way to the database.
    await this.#ledger.committed();
    const output: TrueOutput = { value: null };
    output.value = await readOutput(this.#db, ref, ({ sealed, masks }, shown, sealedText) => {
      output.masks ||= masks === 'given';
      const opened = sealedText === undefined ? undefined : this.open<SealedOutput>(sealedText);
      if (!opened) {
        output.lost ||= sealed !== undefined || (masks === 'lost' && JSON.stringify(shown).includes(MASK));
        return shown;
      }
      this.#masker.addAll(opened.secrets);
      output.secret = true;
      if (sealed === 'whole') (output.shortSecrets ??= []).push(...shortFieldsOf(opened.value));
      return opened.value;
    });
    if (stored) this.#cache(stored, output);
    return output;
  }

  seal(value: unknown): string {
    return this.#keyring.seal(JSON.stringify(value));
  }

  open<T>(sealed: string): T | undefined {
    return unseal(this.#keyring, sealed);
  }

  #wholeSecret(value: Json, from: Secret[] = []): NewOutput {
    const bytes = outputBytes(value);
    if (bytes > MAX_SECRET_OUTPUT_BYTES) {
      throw new AppError('output_too_large', 'An output that is a secret holds at most 64 KB.', {
        final: true,
      });
    }
    learnSecret(this.#masker, value, { typed: from.some((secret) => secret.typed) });
    const secrets = [...this.#masker.secretsIn(asText(value)), ...this.#masker.secretsIn(value)];
    return {
      text: JSON.stringify(MASK),
      toStore: { bytes, sealed: 'whole' },
      sealed: this.#sealed({ value, secrets: [...new Set(secrets)] }),
      known: { value, secret: true, shortSecrets: shortFieldsOf(value) },
    };
  }

  #sealed(output: SealedOutput): NewOutput['sealed'] {
    return { text: this.seal(output), holdsTypedPassword: output.secrets.some(({ typed }) => typed) };
  }

  #cache(stored: StoredOutput, output: TrueOutput): void {
    recent.set(this.#keyOf(stored), output, { size: stored.bytes + MAX_INLINE_LENGTH });
  }

  /** Each holder has its own entries: another's masker has not met their secrets, and they may have been erased. */
  #keyOf({ runId, seq }: EventRef): string {
    const { hold } = this.#ledger;
    return `${hold.runId} ${hold.epoch} ${runId} ${seq}`;
  }
}

/** Undefined for what was sealed before a restore without the master key. */
export function unseal<T>(keyring: Keyring, sealed: string): T | undefined {
  try {
    return parseJson<T>(keyring.open(sealed));
  } catch (error) {
    if (error instanceof AppError) return undefined;
    throw error;
  }
}

export function dropped(outputDropped: NodeState['outputDropped']): NewOutput {
  return { state: { output: null, outputDropped }, text: 'null' };
}

/** The way of reading the log that gives exactly this output, if one does. */
function readingOf(stdout: string, output: Json, json: string): Reading | undefined {
  if (READINGS.text(stdout) === output) return 'text';
  return (['json', 'lines'] as const).find((reading) => {
    try {
      return JSON.stringify(READINGS[reading](stdout)) === json;
    } catch {
      return false;
    }
  });
}
