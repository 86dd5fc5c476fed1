import type { Page } from '@playwright/test';

const SHOWN = 24;

/** Starts sampling the page's main thread, and returns a function that names where its time went. */
export async function startProfile(page: Page): Promise<() => Promise<string>> {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Profiler.enable');
  await devtools.send('Profiler.setSamplingInterval', { interval: 200 });
  await devtools.send('Profiler.start');
  return async () => {
    const { nodes, samples = [], timeDeltas = [] } = (await devtools.send('Profiler.stop')).profile;
    await devtools.detach();
    const names = new Map(nodes.map(({ id, callFrame }) => [id, callFrame.functionName || `:${callFrame.lineNumber}`]));
    const totals = new Map<string | undefined, number>();
    samples.forEach((id, at) => totals.set(names.get(id), (totals.get(names.get(id)) ?? 0) + timeDeltas[at] / 1000));
    const costliest = [...totals].sort((a, b) => b[1] - a[1]).slice(0, SHOWN);
    return costliest.map(([name, ms]) => `${name} ${ms.toFixed(0)}`).join(', ');
  };
}
