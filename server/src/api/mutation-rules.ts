import {
  defaultFieldResolver,
  getNamedType,
  type GraphQLField,
  type GraphQLSchema,
  isEnumType,
  isInputObjectType,
} from 'graphql';
import type { Actor } from '../access/actor.ts';
import { diskFullError } from '../platform/disk.ts';
import { AppError, failureOf } from '../platform/errors.ts';
import { isJsonObject } from '../platform/json.ts';
import type { Context } from './context.ts';
import { isInTheClear, refuseSecrets } from './plain-http.ts';

type Arguments = Record<string, unknown>;

/** The only mutations that need nobody to be signed in. Each returns the person whom it signs in. */
const SIGN_INS = new Set(['signIn', 'acceptInvitation']);
/** On a full disk, people can still get in, stop work, free space and shut someone out. */
const NEEDS_NO_ROOM =
  /^(sign(In|Out)|acceptInvitation|cancel|stop|pause|archive|delete|revoke|withdraw|mark|freeSpace|setRetention)/;
const NAMING_ARGUMENTS = new Set(['name', 'vault', 'server', 'email', 'type', 'days', 'keepDays']);

/** Puts every mutation, present or future, under the rules that they all share, and gives each an audit row. */
export function applyMutationRules(schema: GraphQLSchema): void {
  for (const field of Object.values(schema.getMutationType()?.getFields() ?? {})) {
    const { name: action, resolve = defaultFieldResolver } = field;
    const signsIn = SIGN_INS.has(action);
    // People type their password into the email box by mistake, so nothing of a sign-in is recorded.
    const targetPaths = signsIn ? [] : targetPathsOf(field.args);

    field.resolve = async (root, args: Arguments, context: Context, info) => {
      const { services, viewer, caller } = context;
      // Refused by its scope. A row for each of these would let anyone fill the log.
      if (!viewer && !signsIn) return resolve(root, args, context, info);
      const target = targetPaths
        .map((path) => valueAt(args, path))
        .filter(Boolean)
        .join(' ');
      const trail = services.access.openTrail({ address: caller.address, action });
      // The mutations of one request run one after another, so each has the context to itself.
      Object.assign(context, { trail }, viewer && { actor: { ...viewer, trail } });
      try {
        refuseBeyondTokenMode(viewer);
        if (services.disk.isFull() && !NEEDS_NO_ROOM.test(action)) throw diskFullError();
        if (!signsIn && isInTheClear(caller)) await refuseSecrets(action, args, context);
        const result = await resolve(root, args, context, info);
        await trail.close(
          signsIn ? { actor: result as Actor } : { actor: viewer, target: target || idOf(result) },
        );
        return result;
      } catch (error) {
        await trail.close({ actor: viewer, target, errorCode: failureOf(error).code });
        throw error;
      }
    };
  }
}

/** Otherwise an MCP client could step round its mode by sending the same token here. */
function refuseBeyondTokenMode(viewer: Actor | null): void {
  const mode = viewer?.token?.mode ?? 'EXECUTION';
  if (mode === 'EXECUTION') return;
  throw new AppError(
    'forbidden',
    `A ${mode.toLowerCase()} token cannot send mutations. Create an execution token.`,
  );
}

/** Where the arguments say what is acted on. Only ids, enums and names count, so no secret can reach the log. */
function targetPathsOf(
  inputs: readonly Pick<GraphQLField['args'][number], 'name' | 'type'>[],
  within: string[] = [],
): string[][] {
  return inputs.flatMap(({ name, type: wrapped }) => {
    const type = getNamedType(wrapped);
    if (isInputObjectType(type))
      return within.length > 0 ? [] : targetPathsOf(Object.values(type.getFields()), [name]);
    const isId = type.name === 'ID' && name !== 'commandId';
    return isId || isEnumType(type) || NAMING_ARGUMENTS.has(name) ? [[...within, name]] : [];
  });
}

function valueAt(args: Arguments, path: string[]): unknown {
  return path.reduce<unknown>((value, name) => (isJsonObject(value) ? value[name] : undefined), args);
}

function idOf(result: unknown): string | undefined {
  return isJsonObject(result) && typeof result.id === 'string' ? result.id : undefined;
}
