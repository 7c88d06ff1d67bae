import { secretReferenceIn } from '../../library/templates.ts';
import { linkTo } from '../../platform/config.ts';
import { AppError, notFound } from '../../platform/errors.ts';
import type { Job } from '../../platform/jobs.ts';
import { asText, type JsonObject, parseJson } from '../../platform/json.ts';
import type { Keyring } from '../../vault/keyring.ts';
import { Masker } from '../../vault/masker.ts';
import { type Engine, Execution } from '../interpreter/execution.ts';
import type { RunArguments } from '../interpreter/interpret.ts';
import { inputsOf } from '../launch/inputs.ts';
import { Ledger, type LedgerDeps } from '../ledger/ledger.ts';
import { selectLastSeq } from '../ledger/read-sql.ts';
import { documentIn } from '../paths.ts';
import { type Plans, keyOfSecret } from '../plans.ts';
import { type RunSetting, type RunTrigger, starterOf } from '../run-request.ts';
import { addressOf } from '../words.ts';
import { type ClaimedRun, holdOf } from './claim.ts';
import { loadPrevious, loadProgress, noProgress } from './progress.ts';

export interface RestoreDeps extends LedgerDeps {
  engine: Engine;
  keyring: Keyring;
  plans: Plans;
}

/** Builds the in-memory state of a claimed run. A new run with no secrets needs no query for it. */
export async function restoreRun(
  deps: RestoreDeps,
  run: ClaimedRun,
  job: Job<{ runId: string }>,
): Promise<{ execution: Execution; given: RunArguments }> {
  const { engine, keyring, plans } = deps;
  const { db } = engine;
  const { id, ownerId, occurrenceId, filedUnder } = run;
  const plan = await plans.load(run.planId);
  const needs = plans.needsOf(plan);
  const setting = parseJson<RunSetting>(run.setting);
  const values = parseJson<JsonObject>(run.inputs);

  // Every secret is known to the masker before any node runs, also after a restart.
  const masker = new Masker();
  const secrets = new Map<string, string | AppError>();
  const document = documentIn(plan);
  const supplied = inputsOf(document)
    .flatMap(({ id, type }) => (type === 'password' && secretReferenceIn(asText(values[id]))) || [])
    .map((name) => ({ name, vaults: document.vaults }));
  for (const wanted of [...needs.secrets, ...supplied]) {
    const secret = await engine.services.vault
      .revealSecret(wanted.name, wanted.vaults)
      .catch((error: unknown) => {
        if (error instanceof AppError) return error;
        throw error;
      });
    secrets.set(keyOfSecret(wanted), secret);
    if (typeof secret === 'string') masker.add(secret);
  }

  const starterId = needs.startedBy ? starterOf(run, setting) : null;
  const starter = starterId === null ? null : await db.prisma.person.findUnique({ where: { id: starterId } });

  const execution = new Execution({
    engine,
    run: { id, ownerId, occurrenceId, filedUnder, plan, setting },
    runView: {
      id,
      url: linkTo(engine.services.config, `/runs/${id}`),
      startedBy: starter && addressOf(starter),
    },
    ledger: new Ledger(holdOf(run, job), run.hasHistory ? await selectLastSeq(db, id) : 0, deps),
    progress: run.hasHistory ? await loadProgress(db, id, keyring, masker) : noProgress(),
    masker,
    secret(wanted) {
      const secret = secrets.get(keyOfSecret(wanted)) ?? notFound('secret', wanted.name);
      if (secret instanceof AppError) throw secret;
      return secret;
    },
  });
  const given = {
    values,
    typed: run.sealedPasswords ? parseJson<Record<string, string>>(keyring.open(run.sealedPasswords)) : {},
    trigger: parseJson<RunTrigger>(run.trigger),
    previous:
      needs.previous && setting.previousRunId
        ? await loadPrevious(db, plans, setting.previousRunId)
        : undefined,
  };
  for (const password of Object.values(given.typed)) masker.add(password, { typed: true });
  return { execution, given };
}
