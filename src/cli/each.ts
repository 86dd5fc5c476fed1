import { mkdir } from 'node:fs/promises';
import { basename, dirname, resolve } from 'node:path';
import { CapacityError, InputError } from '../base/errors';
import { counted } from '../base/format';
import { withFileName } from '../base/naming';
import { companionPattern } from '../engine/companions';
import { stemOf } from '../engine/import';
import type { InputFile } from './input-files';
import { failure, identityOf, statIfAny } from './output';
import { type Terminal, UsageError } from './terminal';

export const NAME_MARK = '{name}';

/** Enough small jobs at once that the disk, the processor and the GPU all have work. Large ones read and write in turn. */
const JOBS_AT_ONCE = { small: 4, large: 2 } as const;
const LARGE_BYTES = 2 ** 26;

export interface Job {
  readonly input: string;
  readonly output: string;
}

/** One job for each file that is not a mesh's buffer or material. All is refused if any output would replace something. */
export async function jobsFor(files: readonly InputFile[], pattern: string): Promise<Job[]> {
  const companions = [...new Set(files.flatMap(({ path }) => companionPattern(path) ?? []))];
  const all = files
    .filter(({ path }) => !companions.some((names) => names.test(path)))
    .map(({ path, name, isListed }) => ({
      input: path,
      isListed,
      output: pattern.replaceAll(NAME_MARK, () => stemOf(name)),
    }));
  // What the same command left in the folder before is no input.
  const outputs = new Set(
    all.flatMap(({ input, output }) => (resolve(input) === resolve(output) ? [] : resolve(output))),
  );
  const jobs = all.filter(({ input, isListed }) => !(isListed && outputs.has(resolve(input))));
  const inputs = new Set(await Promise.all(jobs.map(({ input }) => identityOf(input))));
  const writers = new Map<string, string>();
  for (const { input, output } of jobs) {
    const other = writers.get(resolve(output));
    if (other !== undefined) throw new UsageError(`${other} and ${input} would both be written to ${output}.`);
    writers.set(resolve(output), input);
    const identity = await identityOf(output);
    if (identity && inputs.has(identity)) throw new InputError(`${output}: is also an input, which it would replace`);
  }
  return jobs;
}

/**
 * Runs a few jobs at a time, and goes on past one that fails.
 * @param run Gives the function that reports the job. Those are called in the jobs' order.
 */
export async function runEach(
  terminal: Terminal,
  jobs: readonly Job[],
  run: (job: Job) => Promise<() => void>,
): Promise<void> {
  const { signal } = terminal.host;
  const sizes = await Promise.all(jobs.map(async ({ input }) => (await statIfAny(input))?.size ?? 0));
  const atOnce = JOBS_AT_ONCE[sizes.some((size) => size > LARGE_BYTES) ? 'large' : 'small'];
  const attempt = async (job: Job) => {
    await mkdir(dirname(job.output), { recursive: true }).catch(failure(dirname(job.output), 'made a folder'));
    return run(job);
  };
  const start = async (job: Job) => (await Promise.allSettled([attempt(job)]))[0];

  const running: ReturnType<typeof start>[] = [];
  let [started, failed] = [0, 0];
  for (const job of jobs) {
    while (started < jobs.length && running.length < atOnce && !signal?.aborted) running.push(start(jobs[started++]));
    let outcome = await running.shift();
    if (outcome?.status === 'rejected' && outcome.reason instanceof CapacityError && jobs.length > 1) {
      // The others may have taken the room that it needs.
      await Promise.all(running);
      outcome = await start(job);
    }
    if (outcome?.status === 'fulfilled') {
      outcome.value();
    } else if (outcome?.reason instanceof InputError) {
      const name = basename(job.input);
      const { message } = withFileName(name, outcome.reason) as Error;
      terminal.warn(job.input.slice(0, -name.length) + message);
      failed++;
    } else {
      await Promise.all(running);
      throw outcome?.reason ?? signal?.reason;
    }
  }
  if (failed > 0) throw new InputError(`${failed} of ${counted(jobs.length, 'input')} failed.`);
}
