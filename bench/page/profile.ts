import type { CDPSession, Page } from '@playwright/test';
import { engineOf } from './workers';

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

type Send = CDPSession['send'];

/** Playwright has no session for a worker, so the page's carries its messages. */
async function sendingToEngine(devtools: CDPSession): Promise<Send> {
  const { targetInfos } = await devtools.send('Target.getTargets');
  const { targetId = '' } = targetInfos.find(({ type, title }) => type === 'worker' && title === 'engine') ?? {};
  const { sessionId } = await devtools.send('Target.attachToTarget', { targetId, flatten: false });
  let lastId = 0;
  return (method, params) =>
    new Promise((resolve, reject) => {
      const id = ++lastId;
      devtools.on('Target.receivedMessageFromTarget', ({ message }) => {
        const answer = JSON.parse(message);
        if (answer.id === id) resolve(answer.result);
      });
      const message = JSON.stringify({ id, method, params });
      devtools.send('Target.sendMessageToTarget', { sessionId, message }).catch(reject);
    });
}

async function startSampling(send: Send): Promise<() => Promise<string>> {
  await send('Profiler.enable');
  await send('Profiler.setSamplingInterval', { interval: 200 });
  await send('Profiler.start');
  return async () => {
    const { nodes, samples = [], timeDeltas = [] } = (await send('Profiler.stop')).profile;
    const names = new Map(nodes.map(({ id, callFrame }) => [id, callFrame.functionName || `:${callFrame.lineNumber}`]));
    const functions = samples.map((id, at) => [names.get(id), timeDeltas[at] / 1000] as const);
    return costliest(functions, false);
  };
}

/** Starts sampling, and returns a function that names where the milliseconds of the page, its worker and the GPU went. */
export async function startProfile(page: Page): Promise<() => Promise<string[]>> {
  const [devtools, engine] = await Promise.all([page.context().newCDPSession(page), engineOf(page)]);
  await engine.evaluate(() => kernelTimer.take());
  const stopPage = await startSampling(devtools.send.bind(devtools));
  const stopEngine = await startSampling(await sendingToEngine(devtools));
  return async () => {
    const threads = [`page: ${await stopPage()}`, `worker: ${await stopEngine()}`];
    await devtools.detach();
    return [...threads, `GPU: ${costliest(await engine.evaluate(() => kernelTimer.take()), true)}`];
  };
}
