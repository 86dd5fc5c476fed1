import { EngineWorker } from '../../worker/engine-worker';
import { started } from '../../worker/start';

export const engineWorker = started.then((worker) => new EngineWorker(worker));
