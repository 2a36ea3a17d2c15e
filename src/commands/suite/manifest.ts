import { differences } from '../../formats/checkpoint/journal.js';
import { isRecord } from '../../formats/json.js';
import { manifestIn } from '../../formats/manifest.js';
import type { Summary } from '../../pipeline/summary.js';
import { ALGORITHMS, type AlgorithmName } from '../../search/algorithms.js';
import { VERSION } from '../../system/version.js';

/** What a suite's manifest says of one job. */
export interface RecordedJob {
  run?: Partial<Summary>;
  /** The version of pathmill. */
  version?: string;
}

/** The jobs of the suite in `folder`, by name. */
export async function readManifest(folder: string | undefined): Promise<Map<string, RecordedJob>> {
  const manifest = folder === undefined ? {} : await manifestIn(folder);
  const jobs = Array.isArray(manifest.jobs) ? manifest.jobs.filter(isRecord) : [];
  const version = isRecord(manifest.versions) ? String(manifest.versions.pathmill) : undefined;
  return new Map(jobs.map((job) => [String(job.name), { ...job, version }]));
}

/** What differs between the baseline's job and tonight's, in sentences. */
export function causesOf(recorded: RecordedJob | undefined, run: Summary): string[] {
  const { identity, algorithm } = recorded?.run ?? {};
  if (!isRecord(identity) || !isRecord(identity.inputs) || !isRecord(identity.options) || !run.identity)
    return ['The baseline has no manifest that says how its report was made'];
  const withPath = (cause: string): string => {
    const [role, path] = Object.entries(run.inputs).find(([role]) => cause === `the ${role} has changed`) ?? [];
    return role ? `the ${role}, ${path}, has changed` : cause;
  };
  const causes = differences({ ...identity, format: run.identity.format }, run.identity).map(withPath);
  // The first release had no --snap.
  if (identity.format === 1 && run.snaps && !identity.options['--snap']) causes.push('points joined the nearest node');
  if (algorithm !== run.algorithm && identity.options['--algorithm'] === run.identity.options['--algorithm'])
    causes.push(`auto chose ${algorithm}, and now ${run.algorithm}`);
  if (recorded?.version && recorded.version !== VERSION)
    causes.push(`pathmill was ${recorded.version} and is ${VERSION}`);
  return causes.length > 0
    ? causes.map((cause) => `Since the baseline: ${cause}`)
    : ["The inputs and options are the baseline's"];
}

/** Whether the two methods' `expanded` count the same thing. If the baseline does not say, they are taken to. */
export function countsAlike(recorded: RecordedJob | undefined, { algorithm }: Summary): boolean {
  const before = recorded?.run?.algorithm ?? algorithm;
  return before === algorithm || [before, algorithm].every((name) => ALGORITHMS[name as AlgorithmName]?.countsNodes);
}
