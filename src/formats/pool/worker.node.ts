import { parentPort } from 'node:worker_threads';
import type { Task } from '../decode/decode';
import { answer } from './protocol';

parentPort?.on('message', async (task: Task) => parentPort?.postMessage(...(await answer(task))));
