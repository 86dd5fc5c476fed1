import type { Page } from '@playwright/test';

const SHOWN = 24;

function costliest(samples: readonly (readonly [string | undefined, number])[], withCounts: boolean): string {
  const totals = new Map<string | undefined, { ms: number; count: number }>();
  for (const [name, ms] of samples) {
    const total = totals.get(name) ?? { ms: 0, count: 0 };
    totals.set(name, { ms: total.ms + ms, count: total.count + 1 });
  }
  return [...totals]
    .sort((a, b) => b[1].ms - a[1].ms)
    .slice(0, SHOWN)
    .map(([name, { ms, count }]) => `${name} ${ms.toFixed(0)}${withCounts ? ` (${count})` : ''}`)
    .join(', ');
}

/** Starts sampling the page, and returns a function that names where the milliseconds of its main thread and GPU went. */
export async function startProfile(page: Page): Promise<() => Promise<string[]>> {
  const devtools = await page.context().newCDPSession(page);
  await page.evaluate(() => kernelTimer.take());
  await devtools.send('Profiler.enable');
  await devtools.send('Profiler.setSamplingInterval', { interval: 200 });
  await devtools.send('Profiler.start');
  return async () => {
    const { nodes, samples = [], timeDeltas = [] } = (await devtools.send('Profiler.stop')).profile;
    await devtools.detach();
    const names = new Map(nodes.map(({ id, callFrame }) => [id, callFrame.functionName || `:${callFrame.lineNumber}`]));
    const functions = samples.map((id, at) => [names.get(id), timeDeltas[at] / 1000] as const);
    return [costliest(functions, false), costliest(await page.evaluate(() => kernelTimer.take()), true)];
  };
}
