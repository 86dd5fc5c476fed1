import { parentPort } from 'node:worker_threads';
import { answer, type Order } from './protocol';

parentPort?.on('message', async (order: Order) => parentPort?.postMessage(...(await answer(order))));
